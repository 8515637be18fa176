"""Rules with some keys changed, and a strategy for any rules that would be accepted."""

from decimal import Decimal

from hypothesis import strategies as st

from campaign.rules.house.bundled import default_rules, preset_path
from campaign.rules.house.draft import Draft, parse
from campaign.rules.house.shape import WORDS, Amount, Die, Flag, OneOf, Table, Whole, table_of
from campaign.rules.ruleset import Rules

TRAITS = st.builds("d{}{:+}".format, st.sampled_from([4, 6, 8, 10, 12]), st.integers(-20, 20))


def preset(*names):
    draft = Draft(default_rules(), default_rules())
    for name in names:
        draft.load(parse(preset_path(name).read_bytes(), name))
    return finished(draft)


def rules_with(settings="", on=None):
    """From keys and values as `rules set` takes them: "tokens 5 morale.both_fail draw"."""
    words = settings.split()
    draft = Draft(on or default_rules(), default_rules())
    for key, value in zip(words[::2], words[1::2], strict=True):
        draft.set(key, value)
    return finished(draft)


def finished(draft):
    rules = draft.finish()
    assert draft.problems == {}
    return rules


def any_value(shape):
    match shape:
        case Table() if shape is WORDS:
            return st.just("coins")
        case Table():
            inner = {name: any_value(it) for name, it in shape.fields.items() if name != "rank"}
            return st.fixed_dictionaries({}, optional=inner)
        case Whole():
            ends = st.sampled_from([shape.lowest, shape.highest])
            return ends | st.integers(shape.lowest, shape.highest)
        case Amount():
            return st.integers(shape.lowest * 100, shape.highest * 100).map(
                lambda cents: Decimal(cents) / 100
            )
        case Flag():
            return st.booleans()
        case OneOf():
            return st.sampled_from(shape.choices)
        case Die():
            return TRAITS
    return st.just({})


_ANY_CHANGES = st.deferred(lambda: any_value(table_of(Rules)))


@st.composite
def any_rules(draw):
    draft = Draft(default_rules(), default_rules())
    given = draw(_ANY_CHANGES)
    for shares in given.get("casualties", {}).values():
        if isinstance(shares, dict):  # The wounded and the captured never pass 100% together.
            shares.update({fate: share // 2 for fate, share in shares.items()})
    draft.amend(given)
    return finished(draft)
