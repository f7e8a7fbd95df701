"""Limits on input, far above real use. docs/safety.md lists them for users."""

MEGABYTE = 1024 * 1024

PROMPT_BYTES = 2 * MEGABYTE
CASES_BYTES = 100 * MEGABYTE
CASES = 250_000
CELLS = 4_000_000
"""Rows times columns, and the values in one JSON file."""
YAML_VALUES = 1_000_000
SAMPLES = 250_000
"""Cases times repeats."""
IMAGE_BYTES = 64 * MEGABYTE
IMAGE_PIXELS = 50_000_000
JPEG_PIXELS = 201_000_000
"""For a baseline JPEG, which is decoded at a reduced size. The largest phone photos fit."""
IMAGE_SIDE = 1_568
"""What an image is scaled to, unless `image_size` says otherwise."""
LONGEST_IMAGE_SIDE = 4_096
DOCUMENT_BYTES = 24 * MEGABYTE
"""A file that a case names. In base64, a PDF of this size fills Anthropic's 32 MB request."""
REQUEST_CHARACTERS = 8 * MEGABYTE
ANSWER_CHARACTERS = 4 * MEGABYTE
NESTING = 64
ALIASED_VALUES = 1_000_000
"""What the aliases of one YAML document may expand to."""
UNPACKED_WORKBOOK_BYTES = 256 * MEGABYTE
SHEET_CELLS = 6_000_000
"""In all sheets, each from A1 to its last row and column that hold a value."""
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
SLICE_VALUES = 100
EXPECTED_FIELDS = 200
BUNDLE_BYTES = 1_024 * MEGABYTE
"""Packed or unpacked."""
BUNDLE_RECORDS = 2_000_000
BUNDLE_LINE_BYTES = 64 * MEGABYTE
