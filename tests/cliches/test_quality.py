"""The quality bar, on sets whose clichés are known."""

from poncif.analysis.cliches import Pattern, find_cliches
from support.cliche_sets import grafted_sets, own_sets, public_sets, tally
from support.shared_data import DATA, needs_data


def finder(texts):
    return [(cliche.pattern, cliche.ids) for cliche in find_cliches(texts)]


def test_the_bar_on_the_tuning_sets():
    counts = tally(own_sets("tuning") + own_sets("harder"), finder)
    assert counts["found"] >= 0.9 * counts["sought"]
    assert counts["listed"] <= 1.05 * counts["found"]
    assert counts["silent"] >= 0.95 * counts["controls"]


def test_the_bar_on_the_blind_sets():
    counts = tally(own_sets("blind"), finder)
    assert counts["found"] >= 0.95 * counts["sought"]
    assert counts["first"] >= 0.9 * counts["sets"]
    assert counts["redundant"] <= 0.1 * counts["listed"]
    assert counts["silent"] >= 0.95 * counts["controls"]


def test_templates_of_many_kinds_are_found_in_six_texts_of_thirty_six():
    counts = tally([*grafted_sets("tuning"), *grafted_sets("harder")], finder)
    assert counts["found"] >= 0.9 * counts["sought"]
    assert counts["listed"] <= 1.03 * counts["found"]


def test_each_printed_pattern_matches_exactly_its_own_texts():
    for _, texts, _ in [*own_sets("tuning"), *grafted_sets("tuning")]:
        for cliche in find_cliches(texts):
            pattern = Pattern.parse(cliche.pattern)
            assert cliche.ids == tuple(at for at, text in enumerate(texts) if pattern.matches(text))


@needs_data
def test_the_bar_on_the_optional_data():
    sets = list(public_sets(DATA))
    real = tally([known for known in sets if known.name.startswith("real")], finder)
    written = tally([known for known in sets if not known.name.startswith("real")], finder)
    both = real + written
    assert written["found"] >= 0.95 * written["sought"]
    assert real["found"] >= 0.85 * real["sought"]
    assert both["first"] >= 0.8 * both["sets"]
    assert both["redundant"] <= 0.1 * both["listed"]
    assert both["silent"] >= 0.95 * both["controls"]


@needs_data
def test_the_bar_on_long_texts():
    sets = list(public_sets(DATA / "long"))
    models = tally([known for known in sets if known.truth], finder)
    people = tally([known for known in sets if not known.truth], finder)
    assert models["found"] >= 0.6 * models["sought"]
    assert people["listed"] <= people["controls"]
