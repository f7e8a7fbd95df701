import base64
import functools
import io
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from PIL import ExifTags, Image

from poncif import limits
from support.cli import make_project, poncif
from support.shared_data import DATA, needs_data


def save(path, size=(40, 20), colour="red", **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", size, colour).save(path, **options)


def parts(body):
    """Texts, and decoded images, in the order sent."""
    return [
        part["text"]
        if part["type"] == "text"
        else Image.open(io.BytesIO(base64.b64decode(part["image_url"]["url"].partition(",")[2])))
        for part in body["messages"][-1]["content"]
    ]


@pytest.fixture
def site(tmp_path):
    """Serves `tmp_path/site` on loopback, and lists what is asked for."""

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            served.paths.append(self.path)

        def log_message(self, *_):
            pass

    save(tmp_path / "site" / "été 1.png")
    handler = functools.partial(Handler, directory=tmp_path / "site")
    with HTTPServer(("127.0.0.1", 0), handler) as served:
        served.paths, served.url = [], f"http://127.0.0.1:{served.server_port}"
        threading.Thread(target=served.serve_forever, args=(0.02,), daemon=True).start()
        yield served
        served.shutdown()


def test_an_image_goes_where_its_placeholder_is(folder):
    save(folder.path / "cases" / "shots" / "a.png")
    folder.write("Before\n{{photo}}\nin {{lang}}", cases=[{"photo": "shots\\a.png", "lang": "fr"}])
    folder.run()
    before, image, after = parts(folder.bodies[0])
    assert (before, image.size, after) == ("Before", (40, 20), "in fr")


def test_a_declared_column_is_an_image_even_with_no_placeholder(folder):
    save(folder.path / "cases" / "a.png")
    folder.write("Describe {{text}}", "images: scan", [{"text": "this", "scan": "a.png"}])
    folder.run()
    image, text = parts(folder.bodies[0])
    assert (image.size, text) == ((40, 20), "Describe this")


def test_a_photo_is_sent_upright_small_and_without_its_metadata(folder):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "Zoé"
    save(folder.path / "cases" / "a.jpg", (4000, 2000), exif=exif)
    folder.write("Roast.", cases=[{"image": "a.jpg"}])
    folder.run()
    (image,) = parts(folder.bodies[0])
    assert (image.size, dict(image.getexif())) == ((784, 1568), {})


@pytest.mark.parametrize(
    ("mode", "name"), [("L", "a.jpg"), ("CMYK", "a.jpg"), ("RGBA", "a.png"), ("L", "a.tiff")]
)
def test_any_kind_of_picture_is_turned_upright(folder, mode, name):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.new(mode, (40, 20)).save(folder.path / "cases" / name, exif=exif)
    folder.write("Roast.", cases=[{"image": name}])
    folder.run()
    assert parts(folder.bodies[0])[0].size == (20, 40)


def test_each_image_size_is_a_version_and_the_default_is_the_unset_one(folder):
    save(folder.path / "cases" / "a.jpg", (4000, 2000))
    for front in ("", "image_size: 2576", "image_size: 1568"):
        folder.write("Roast.", front, [{"image": "a.jpg"}])
        folder.run()
    assert [parts(body)[0].size for body in folder.bodies] == [(1568, 784), (2576, 1288)]


def test_only_a_changed_image_runs_again(folder):
    for name, colour in (("a.png", "red"), ("b.png", "green")):
        save(folder.path / "cases" / name, colour=colour)
    folder.write("Roast.", cases=[{"image": "a.png"}, {"image": "b.png"}])
    folder.run()
    save(folder.path / "cases" / "b.png", colour="blue")
    folder.run()
    assert [parts(body)[0].getpixel((0, 0)) for body in folder.bodies[2:]] == [(0, 0, 255)]


def test_a_url_is_downloaded_once(folder, site):
    for body in ("Roast.", "Praise."):
        folder.write(body, cases=[{"image": f"{site.url}/été 1.png"}] * 2)
        folder.run()
    assert [parts(body)[0].size for body in folder.bodies] == [(40, 20)] * 4
    assert len(site.paths) == 1


def test_nothing_is_downloaded_before_a_run(folder, site, tmp_path):
    folder.write("{{image}} Roast.", cases=[{"id": "a", "image": f"{site.url}/été 1.png"}])
    folder.run()
    folder.write(
        "{{image}} Roast.", cases=[{"id": n, "image": f"{site.url}/été 1.png?{n}"} for n in "ab"]
    )
    for command in (["check"], ["show"], ["history"], ["export", "-o", tmp_path / "page.html"]):
        done = poncif(command[0], folder.prompt, *command[1:])
        assert done.exit_code in (0, 1), done.output
    assert len(site.paths) == 1
    # Both addresses give the picture that was answered already: one more sample is needed.
    assert [result["status"] for result in folder.run()["results"]] == ["ok", "ok"]
    assert (len(site.paths), len(folder.bodies)) == (3, 2)


def test_a_url_that_gives_no_image_stops_the_run(folder, site, monkeypatch):
    folder.write("Roast.", cases=[{"image": f"{site.url}/gone.png"}])
    assert "404" in folder.refusal()
    folder.write("Roast.", cases=[{"image": f"{site.url}/"}])
    assert "not an image" in folder.refusal()
    monkeypatch.setattr(limits, "IMAGE_BYTES", 10)
    assert "it is over" in folder.refusal()


@pytest.mark.parametrize("content", [b"KEY=secret", b"\x89PNG\r\n\x1a\n cut", b"<svg/>", b""])
def test_a_file_that_is_no_image_is_never_sent(folder, content):
    (folder.path / "cases" / "a.png").write_bytes(content)
    folder.write("{{image}}", cases=[{"image": "a.png"}])
    refusal = folder.refusal()
    assert "a.png: This is not an image" in refusal
    assert "Case 1" in refusal


def test_a_missing_image_is_named_with_its_row(folder):
    save(folder.path / "cases" / "cat.png")
    folder.write("Roast.", cases=[{"image": "cat.png"}, {"image": "cta.png"}])
    refusal = folder.refusal()
    assert "demo.csv, line 3" in refusal
    assert "Did you mean 'cat.png'?" in refusal


def test_a_model_that_cannot_see_is_refused(folder):
    save(folder.path / "cases" / "a.png")
    folder.prompt.write_text("---\nmodel: local\n---\nRoast.")
    folder.use_cases("demo.csv", "photo\na.png\n")
    assert "local cannot see images" in folder.refusal()


def test_a_folder_is_one_case_an_image(folder):
    for name in ("10.png", "2.JPG", "pets/cat.webp", ".thumb.png"):
        save(folder.path / "album" / name)
    (folder.path / "album" / "notes.txt").write_text("no image")
    (folder.path / "album" / "phone.heic").write_text("")
    folder.write("{{photo}}\nRoast.", "cases: ../album")
    assert "Skipped 1 image such as phone.heic" in folder.notices()
    assert [result["id"] for result in folder.run()["results"]] == ["2", "10", "pets/cat"]


@needs_data
def test_real_photos_run(folder):
    folder.write("{{photo}}\nRoast.")
    results = folder.run("--cases", DATA / "photos")["results"]
    assert len(results) == len(folder.bodies) > 10
    assert all(max(parts(body)[0].size) <= 1568 for body in folder.bodies)


def test_a_size_that_the_claude_cli_would_shrink_again_is_refused(tmp_path):
    prompt = make_project(tmp_path, ["a"], front="model: claude:sonnet\nimage_size: 2576")
    done = poncif("check", prompt)
    assert done.exit_code == 2
    assert "line 3: The Claude CLI shrinks images to 2,000" in done.stderr
