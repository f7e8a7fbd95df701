import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from poncif.errors import PoncifError
from poncif.project.front_matter import parse_prompt
from poncif.project.restore import restored_source

TODAY = """---
# Réglages
model: openai:big   # the dear one
temperature: 0.2
system: Be brief.  # tone
targets:
  - fallback_rate < 5%  # strict
---
Today's text.
"""
PAST = """---
model: openai:small
effort: low
system: |
  Be kind.
  # Rules
targets: [cases > 1]
---
Past text.
---
More.
"""


def test_a_restored_version_is_measured_as_today():
    assert restored_source(TODAY, PAST) == (
        "---\n# Réglages\nmodel: openai:small   # the dear one\n"
        "system: |  # tone\n  Be kind.\n  # Rules\n"
        "targets:\n  - fallback_rate < 5%  # strict\neffort: low\n---\nPast text.\n---\nMore.\n"
    )


SOURCES = [
    TODAY,
    PAST,
    "No keys.\n",
    "---\n---\n---\nnot: keys\n---\n",
    "---\n# only a comment\n---",
    "---\n  model: local\n  prefill: '{\"a\": '\n  system: >-\n    one\n    two\n---\nIndented.",
    "---\nsystem: |+\n  kept\n\n\nextract: &x '(a)'\nprefill: *x\n---\nOdd.",
]


@pytest.mark.parametrize("past", SOURCES)
@pytest.mark.parametrize("today", SOURCES)
def test_any_version_is_restored_exactly(today, past):
    restored, then, now = map(parse_prompt, (restored_source(today, past), past, today))
    sent = {"model", "system", "base_url", "effort", "temperature", "max_tokens", "prefill"}
    assert restored.body == then.body
    assert restored.settings.model_dump(include=sent) == then.settings.model_dump(include=sent)
    assert restored.settings.model_dump(exclude=sent) == now.settings.model_dump(exclude=sent)


@given(source=st.sampled_from(SOURCES), value=st.text("a :#'\"\n-{\\é\x85", min_size=1))
def test_any_value_reads_back(source, value):
    past = f"---\nsystem: {json.dumps(value)}\n---\nHello.\n"
    assert parse_prompt(restored_source(source, past)).settings.system == value


def test_broken_front_matter_is_not_overwritten():
    with pytest.raises(PoncifError, match="line 2: Invalid YAML"):
        restored_source("---\ntargets: [a\n---\nText", PAST)
