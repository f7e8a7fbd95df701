"""Markdown and HTML: the last version against the first, then the versions themselves."""

from collections.abc import Sequence

import poncif
from poncif.engine.comparing import compare_measured
from poncif.engine.sheet import Measured
from poncif.records import Case, Image
from poncif.report.blocks import Outline
from poncif.report.comparison import comparison_document
from poncif.report.markdown import markdown
from poncif.report.version import overview, version_document


def markdown_page(versions: Sequence[Measured]) -> str:
    return markdown([*_comparisons(versions), version_document(versions[-1])])


def html_page(versions: Sequence[Measured]) -> str:
    from poncif.report.html.page import page

    sheet = versions[-1].sheet
    project = sheet.project

    def pictures(case: Case) -> list[Image]:
        side = sheet.version.recipe.generation.image_size
        fetched = (
            source for source in case.images.values() if not sheet.images.lacks(source, side)
        )
        return [sheet.images.get(source, side) for source in fetched]

    own = [version_document(version, every_case=True) for version in reversed(versions)]
    footer = f"poncif {poncif.__version__} · {project.cases_path.name}"
    return page(project.name, [*_comparisons(versions), *own], footer, pictures)


def _comparisons(versions: Sequence[Measured]) -> list[Outline]:
    documents = [overview(versions)] if len(versions) > 2 else []
    if len(versions) > 1:
        documents.append(comparison_document(compare_measured(versions[0], versions[-1])))
    return documents
