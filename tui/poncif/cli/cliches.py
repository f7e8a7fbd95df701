"""`poncif cliches`"""

from pathlib import Path

import click

from poncif.cli.options import json_option


@click.command("cliches")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--field", metavar="NAME", help="The column to read (default: text); a.b if nested.")
@json_option
def command(file: Path, field: str | None, as_json: bool) -> None:
    """Find the clichés in any file of texts, such as a production log.

    FILE is CSV, TSV, JSONL, JSON, YAML, xlsx, or plain text with one text a line.
    With -, standard input is read.
    """
    from poncif.analysis.cliches import discover
    from poncif.cli.console import print_json, show
    from poncif.project.texts import read_texts

    rows = read_texts(file, field)
    texts = [text for _, text in rows]
    findings = discover(texts)
    if as_json:
        cliches = [
            {
                "pattern": finding.pattern,
                "kind": finding.kind,
                "ids": [rows[index][0] for index in finding.members],
            }
            for finding in findings
        ]
        print_json({"texts": len(texts), "cliches": cliches})
    else:
        from poncif.display.findings import findings_view

        show(findings_view(findings, rows))
