"""The stores that releases wrote. To add this release's, from tests/:

python -m support.released_store
"""

import json
import os
from contextlib import closing
from pathlib import Path

from PIL import Image

from poncif import __version__
from poncif.engine.workspace import Workspace
from poncif.records import Rating
from support.cli import make_project, poncif_json, write_prompt
from support.messages_server import Fault, MessagesServer, Reply
from support.runs import Numbered

RELEASES = Path(__file__).parents[1] / "store" / "releases"

_FRONT = "model: openai:test\nrepeats: 2\njudge: {rubric: Is it kind?}"
_CASES = [
    {"text": text, "image": image}
    for text, image in (("Café ☕", ""), ("twin", ""), ("twin", ""), ("no", ""), ("dot", "dot.png"))
]


def contents(prompt):
    """All that a person made or paid for, as this release reads it."""
    workspace = Workspace(prompt)
    with closing(workspace.store) as store:
        picks = sorted([*sorted(pair), winner] for pair, winner in store.answers.picks().items())
        versions = [
            {
                "name": version.name,
                "source": version.source,
                "note": [version.note, *version.tags],
                "answers": [_facts(result) for result in workspace.sheet(version).results()],
            }
            for version in store.versions.all()
        ]
    return {"versions": versions, "picks": picks}


def _facts(result):
    answer, rating, judged = result.answer, result.rating, result.scores.get("judge")
    facts = [result.case.id, result.sample, result.answer_id, answer.stop, answer.text]
    facts += [answer.duration, answer.tokens_in, answer.tokens_out, judged and judged.value]
    return repr(facts + ([rating.up, result.note] if rating else []))


def _run_versions(folder, server):
    server.replies = [Reply("<answer>", '{"score": 4}'), Numbered()]
    prompt = make_project(folder, _CASES, body="Describe the case.", front=_FRONT)
    Image.new("RGB", (4, 4), "red").save(folder / "cases" / "dot.png")
    server.faults = [Fault("refusal", match="^no$")]
    poncif_json("run", prompt)
    write_prompt(prompt, "Draft: {{text}}", front=_FRONT)
    server.faults = [Fault("400", match="twin"), Fault("401", match="no")]
    poncif_json("run", prompt, "--concurrency", 1, status=3)
    settings = "system: Be kind.\ntemperature: 0.7\nmax_tokens: 50\neffort: low"
    write_prompt(prompt, "Praise {{text}}\n{{image}}", front=f"{_FRONT}\n{settings}")
    server.faults = []
    poncif_json("run", prompt)
    poncif_json("run", prompt, "--fresh", "--limit", 1)
    return prompt


def _remark_on(prompt):
    workspace = Workspace(prompt)
    with closing(workspace.store) as store:
        first, second = (workspace.sheet(workspace.version(name)) for name in ("v1", "v2"))
        first.rate(first.rows[0], Rating(False))
        first.annotate(first.rows[0], "trop fade")
        second.rate(second.rows[4], Rating(True))
        store.versions.annotate(second.version, "Kinder.", ["shipped"])
        for at, decided in ((0, True), (2, False)):
            one, other = (sheet.rows[at].result.answer_id for sheet in (first, second))
            store.answers.pick(one, other, other if decided else None)


def main():
    folder = RELEASES / __version__
    folder.mkdir(parents=True)
    with MessagesServer() as server:
        os.environ |= {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "none"}
        prompt = _run_versions(folder, server)
        _remark_on(prompt)
        facts = json.dumps(contents(prompt), indent=1, ensure_ascii=False)
    (folder / "contents.json").write_text(facts + "\n", encoding="utf-8")
    for name in (".gitignore", "running.lock"):
        (folder / "runs" / name).unlink()


if __name__ == "__main__":
    main()
