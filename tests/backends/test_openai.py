import pytest

from support.backends import Preview, ask, failure, image, opened
from support.replies import chunk
from support.scripted_server import Response, events

HELLO = events(chunk(content="Hello"), chunk("stop"), "[DONE]")


@pytest.fixture
async def backend(scripted):
    async with opened("openai:m", base_url=scripted.url) as running:
        yield running


async def test_an_answer_streams_with_its_usage(server):
    preview = Preview()
    async with opened("openai:gpt-5", base_url=server.url + "/v1") as backend:
        answer = await ask(
            backend, "Un café ☕", system="Be terse.", preview=preview, temperature=0, max_tokens=9
        )
    assert answer.text == preview.shown == "Un café ☕"
    assert (answer.stop, answer.tokens_out, answer.model) == ("end", 3, "gpt-5")
    body = server.requests[0]["body"]
    assert (body["temperature"], body["max_tokens"]) == (0, 9)
    assert body["messages"] == [
        {"role": "system", "content": "Be terse."},
        {"role": "user", "content": "Un café ☕"},
    ]


async def test_images_and_effort_are_sent(backend, scripted, tmp_path):
    scripted.responses = [HELLO]
    await ask(backend, image(tmp_path), "What is it?", effort="low")
    body = scripted.requests[0].body
    picture, words = body["messages"][0]["content"]
    assert picture["image_url"]["url"].startswith("data:image/png;base64,iVBOR")
    assert (words["text"], body["reasoning_effort"]) == ("What is it?", "low")


@pytest.mark.parametrize(
    ("response", "stop", "text"),
    [
        (events(chunk(content="a"), chunk("length")), "cut_off", "a"),
        (events(chunk(content="a"), "[DONE]"), "end", "a"),
        (events(chunk("content_filter"), "[DONE]"), "refused", ""),
        (events(chunk("content_filter: RECITATION", content="a")), "refused", "a"),
        (events(chunk("not_invented_yet", content="a")), "cut_off", "a"),
        (events(chunk("eos", content="a")), "end", "a"),
        (events(chunk("eos_token", content="a")), "end", "a"),
        (events(chunk("stop_sequence", content="a")), "end", "a"),
        (events(chunk("STOP", content="a")), "end", "a"),
        (events(chunk(refusal="No."), chunk("stop")), "refused", "No."),
        (events(chunk(content=None), chunk("stop")), "end", ""),
        (
            events({"choices": []}, chunk(reasoning_content="Hm"), chunk("stop", content="a")),
            "end",
            "a",
        ),
        (events(chunk("stop", content=[{"type": "text", "text": "a"}])), "end", "a"),
        (Response(b": waiting\r\n\r\n" + HELLO.body.replace(b"\n", b"\r\n")), "end", "Hello"),
        (Response(b'\n\n{"choices": [{"message": {"content": "a"}}]}'), "end", "a"),
        (Response({"error": {"code": "content_filter", "message": "No."}}, 400), "refused", ""),
    ],
)
async def test_the_ways_that_compatible_servers_answer(backend, scripted, response, stop, text):
    scripted.responses = [response]
    answer = await ask(backend, "case")
    assert (answer.stop, answer.text) == (stop, text)


@pytest.mark.parametrize(
    "response",
    [
        None,
        Response(b""),
        events(chunk(content="Half")),
        events("[DONE]"),
        events(chunk(content="Half"), chunk("abort"), "[DONE]"),
        events(chunk(content="Half"), {"error": {"message": "Lost"}}, "[DONE]"),
        events(chunk(content="Half"), "{not json"),
        events(chunk("stop", content=7)),
        events("[" * 100_000),
        Response(b"<html>Sign in to the Wi-Fi</html>"),
        Response({"choices": []}),
        Response([]),
    ],
)
async def test_a_broken_reply_is_never_an_answer(backend, scripted, response):
    scripted.responses = [response]
    assert (await failure(backend, "case")).kind == "transient"


@pytest.mark.parametrize(
    ("complaint", "dropped"),
    [
        ("Unknown field: stream_options", "stream_options"),
        ("'max_tokens' is not supported. Use 'max_completion_tokens' instead.", "max_tokens"),
        ("Your organization must be verified to stream this model.", "stream"),
    ],
)
async def test_a_parameter_that_the_server_lacks_is_dropped(backend, scripted, complaint, dropped):
    scripted.responses = [Response({"error": {"message": complaint}}, 400), HELLO]
    assert (await failure(backend, "case", max_tokens=5)).kind == "transient"
    for _ in range(2):
        assert (await ask(backend, "case", max_tokens=5)).text == "Hello"
    assert [dropped in each.body for each in scripted.requests] == [True, False, False]
    body = scripted.requests[-1].body
    assert body.get("max_tokens", body.get("max_completion_tokens")) == 5
