import codecs
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from campaign.base.errors import Refusal
from campaign.base.language import LANGUAGES, speaking
from campaign.house_rules.explanations import meanings, rules_toml
from campaign.rules.house.bundled import default_rules, document_of, look_up
from campaign.rules.house.draft import MAX_PROBLEMS, Draft, parse
from campaign.rules.house.shape import dotted, fixed_keys, table_of
from campaign.rules.ruleset import Rules
from tests.support.house_rules import any_rules, any_value, finished, rules_with


def drafted(content):
    file = parse(content.encode() if isinstance(content, str) else content, "house.toml")
    draft = Draft(default_rules(), default_rules())
    draft.load(file)
    return draft


def problems(text):
    draft = drafted(text)
    draft.finish()
    return {dotted(key): reason for key, reason in draft.problems.items()}


def leaves(document, at=()):
    for name, value in document.items():
        yield from leaves(value, (*at, name)) if isinstance(value, dict) else [((*at, name), value)]


ALL_KEYS = [key for key, _value in leaves(document_of(default_rules()))]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]
)
def test_a_file_reads_the_same_however_it_was_saved(rules, encoding, newline):
    with speaking("pt-BR"):
        text = rules_toml(rules).replace("\n", newline)
    assert finished(drafted(text.encode(encoding))) == rules


@pytest.mark.parametrize(
    ("encoding", "answer"),
    [("cp850", "--encoding dos"), ("cp1252", ""), ("mac-roman", "--encoding mac")],
)
def test_accents_survive_an_old_code_page(cli, encoding, answer):
    Path("house.toml").write_text('types.legion = { name = "Legião de Aço", value = 5 }', encoding)
    cli(f"init War --rules house.toml {answer}")
    assert "Legião de Aço" in cli("rules show types")


def test_big_endian_text_is_read_by_its_mark():
    assert finished(drafted(codecs.BOM_UTF16_BE + "tokens = 5".encode("utf-16-be"))).tokens == 5


@given(any_rules(), st.text(min_size=1), st.text(min_size=1), st.data())
def test_an_export_loads_back_to_the_same_rules(rules, new_id, name, data):
    draft = Draft(rules, default_rules())
    value = data.draw(any_value(table_of(Rules).fields["types"].entry.fields["value"]))
    draft.amend({"types": {f"x{new_id}": {"name": name, "gear": name, "value": value}}})
    extended = draft.finish()
    rules = rules if draft.problems else extended
    with speaking(data.draw(st.sampled_from(LANGUAGES))):
        loaded = finished(drafted(rules_toml(rules)))
    assert loaded.model_dump_json() == rules.model_dump_json()


def test_set_reaches_every_number(rules):
    for key, value in leaves(document_of(rules)):
        if isinstance(value, int | Decimal) and not isinstance(value, bool) and key != ("format",):
            if key[0] == "qualities" and key[-1] == "missions" and not value:
                continue
            if key == ("effects", "second-wind", "roll"):  # The next effect starts one above it.
                continue
            changed = rules_with(f"{dotted(key)} {value + 1}")
            assert look_up(document_of(changed), key) == value + 1


def test_every_meaning_is_of_a_real_key():
    assert meanings()["dice.target"] == ("book", "The total that succeeds.")
    assert set(meanings()) <= set(map(dotted, fixed_keys(table_of(Rules))))


@pytest.mark.parametrize(
    ("text", "key", "said"),
    [
        ("[morale]\ntokens = 5", "morale.tokens", "Did you mean tokens"),
        ("[moralle]\nboth_fail = 'draw'", "moralle", "Did you mean morale?"),
        ("tokens = 5\nmarcadores = 6", "tokens", "given twice"),
        ("tokens = true", "tokens", '"true" will not do'),
        ("tokens = 5.5", "tokens", "whole number"),
        ("tokens = [5]", "tokens", "whole number"),
        ("format = 0", "format", "will not do"),
        ("qualities.elite.missions = 1.000", "qualities.elite.missions", "whole number"),
        ("types.siege-engine.cost = 1.000", "types.siege-engine.cost", "two decimal places"),
        ("types.siege-engine.cost = nan", "types.siege-engine.cost", "from 0 to 100000"),
        ("types.siege-engine.value = -1", "types.siege-engine.value", "from 0 to 100000"),
        ("qualities.novice.missions = 2", "qualities.inexperienced.missions", "a gap"),
        ("qualities.elite.missions = 10", "qualities.elite.missions", "veteran also starts at 10"),
        ("qualities.irregular = 'none'", "qualities.*.untrained", "No quality"),
        ("qualities.elite.untrained = true", "qualities.elite.untrained", "qualities.irregular"),
        ("ranged.archer.name.pt-BR = 'FUNDEIRO'", "ranged.archer.name", "names ranged.slinger"),
        ("ranged.archer.name = 'Nenhum'", "ranged.archer.name", "having none"),
        ("ranged.archer.name = '--'", "ranged.archer.name", "having none"),
        ("ranged.archer.name = ''", "ranged.archer.name", "cannot be empty"),
        ("ranged.archer.name = 7", "ranged.archer.name", "between quotes"),
        ('ranged.archer.name = "a\\u001b[2J"', "ranged.archer.name", "control character"),
        ("ranged.'象'.value = 1", "ranged.象", "an id"),
        ("ranged.crossbow.name = 'Crossbow'", "ranged.crossbow.value", "missing"),
        ("types.siege-engine.archetype = 'ogre'", "types.siege-engine.archetype", "no archetype"),
        ("archetypes.irregular = 'none'", "types.irregular-infantry.archetype", "no archetype"),
        ("archetypes.light.attributes.luck = 'd6'", "archetypes.light.attributes", "exactly"),
        ("character.rank = 'godly'", "character.rank", 'no rank "godly"'),
        ("whole = true\n[types]", "types", "cannot be empty"),
        ("[[types]]\nvalue = 1", "types", "group of keys"),
    ],
)
def test_a_problem_comes_with_its_key_and_no_other(text, key, said):
    found = problems(text)
    assert list(found) == [key]
    assert said in found[key]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"tokens = 5\n[dice]\ntarget = 4,5\n", "at line 3:\n  - target = 4,5"),
        (b"tokens = 5\ntokens = 6\n", "given twice"),
        (b"tokens = 5\n[dice\n\n", "at line 2"),
        (b"tokens = [\n\n", "at line 1"),
        ("character.rank = “heroic”".encode(), "straight quotes"),
        (b"format = 4\nanything = 1", "format 4, from a newer release"),
        (b"whole = 7", "true or false"),
        (b"#" * 1_000_001, "over 1 MB"),
        (b"PK\x03\x04\x14\x00\x00\x00", "not a rules file"),
        (b"tokens = " + b"9" * 5000, "not a rules file"),
        (b"tokens = 0x" + b"f" * 5000, "not a rules file"),
        (b"tokens = 1e" + b"9" * 50, "not a rules file"),
        (b"tokens = " + b"[" * 5000, "not a rules file"),
        (b"a." * 100_000 + b"a = 1", "not a rules file"),
    ],
    ids=lambda it: str(it)[:30],
)
def test_an_unreadable_file_is_refused(content, said):
    with pytest.raises(Refusal) as refused:
        parse(content, "house.toml")
    assert said in str(refused.value)


def test_lists_and_problems_have_a_limit():
    assert len(problems("".join(f"key{it} = 1\n" for it in range(5000)))) == MAX_PROBLEMS + 1
    many = "".join(f"ranged.r{it} = {{ name = 'R{it}', value = 1 }}\n" for it in range(98))
    assert list(problems(many)) == ["ranged.r97"]


_SCALARS = st.sampled_from(["none", "default", "", "d8", "x", 0, 7, -3, True, Decimal("1.5"), []])
_NONSENSE = st.recursive(
    _SCALARS, lambda inner: st.dictionaries(st.sampled_from(["en", "name", "x", ""]), inner)
)


@given(
    st.lists(st.tuples(st.sampled_from(ALL_KEYS), st.integers(1, 4), _NONSENSE), max_size=4),
    st.booleans(),
)
def test_nonsense_gives_rules_or_problems(rules, edits, whole):
    given_ = {}
    for key, depth, value in edits:
        *path, last = key[:depth]
        holder = given_
        for word in path:
            holder = holder.setdefault(word, {})
            assume(isinstance(holder, dict))
        holder[last] = value
    draft = Draft(rules, rules)
    (draft.replace if whole else draft.amend)(given_)
    assert draft.finish() or draft.problems
