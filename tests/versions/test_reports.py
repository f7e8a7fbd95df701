"""The reports at every width."""

import io

import pytest
from rich.cells import cell_len
from rich.console import Console

from poncif.display.ceiling import CeilingReport
from poncif.display.history import HistoryReport, TimelineTable
from poncif.engine.comparing import ceiling_of, compare_versions
from poncif.engine.history import Histories, cliche_timeline
from poncif.engine.workspace import Workspace
from poncif.report.comparison import comparison_document
from poncif.report.terminal import Printed
from support.messages_server import MessagesServer
from support.versions import Takes

FRONT = """
repeats: 2
targets: [standard.length.mean < 30, score.variance > 9, fallback_rate < 5%]
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("reports")


@pytest.fixture
def workspace(folder):
    prompt = folder / "prompts" / "demo.md"
    if not prompt.exists():
        with MessagesServer() as server:
            takes = Takes(folder, server, 12, FRONT)
            prompt.with_suffix(".cliches").write_text("证件照\n")
            for take, line in enumerate(["证件照的脸", "a longer and quite different line"]):
                takes.run([{"standard": line, "score": 3 + take * 3 + n % 3} for n in range(12)])
    opened = Workspace(prompt)
    yield opened
    opened.store.close()


def drawn(renderable, width):
    console = Console(file=io.StringIO(), width=width, color_system=None)
    console.print(renderable)
    lines = console.file.getvalue().splitlines()
    assert max(map(cell_len, lines)) <= width
    return " ".join(" ".join(lines).split())


@pytest.mark.parametrize("width", [20, 60, 80, 160])
def test_everything_fits_and_reads_without_colour(workspace, width):
    a, b = (workspace.sheet(workspace.version(number)) for number in (1, 2))
    comparison = drawn(Printed(comparison_document(compare_versions(a, b), answers=True)), width)
    history = drawn(HistoryReport(Histories(workspace).load()), width)
    timeline = drawn(TimelineTable(cliche_timeline(workspace)), width)
    ceiling = drawn(CeilingReport(ceiling_of(workspace, b)), width)
    assert "little has been tried" in ceiling
    if width >= 60:
        assert all(sign in comparison for sign in ("✓ better", "✗ worse", "↑ higher", "− gone"))
        assert "v1 ★" in history
        assert "证件照 new 100% gone" in timeline
    if width >= 80:
        assert "standard.length.mean 5 33 +28" in comparison
    assert ("●" in comparison) == (width == 160)
