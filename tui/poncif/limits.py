"""Limits on input, far above real use. docs/safety.md lists them for users."""

MEGABYTE = 1024 * 1024

PROMPT_BYTES = 2 * MEGABYTE
CASES_BYTES = 512 * MEGABYTE
IMAGE_BYTES = 64 * MEGABYTE
IMAGE_PIXELS = 200_000_000
REQUEST_CHARACTERS = 8 * MEGABYTE
ANSWER_CHARACTERS = 4 * MEGABYTE
NESTING = 64
ALIASED_VALUES = 1_000_000
"""What the aliases of one YAML document may expand to."""
UNPACKED_WORKBOOK_BYTES = 1024 * MEGABYTE
SHEET_CELLS = 20_000_000
"""From A1 to the last row and column that hold a value."""
COLUMNS = 2_000
TEMPLATE_FUEL = 1_000_000
"""Steps of one rendering. Building text costs fuel too, so this bounds memory."""
TAG_CHARACTERS = 2_000
"""Code in one template tag, apart from its quoted text."""
DOWNLOAD_SECONDS = 60
REPEATS = 1_000
CONCURRENCY = 1_024
EXPRESSION_SECONDS = 2.0
"""What a user's regular expression may take beyond the usual, on one answer or over many."""
EXPRESSION_ITEMS = 100_000
"""Its size once counted repeats, such as `a{1000}`, are written out."""
