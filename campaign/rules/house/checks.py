"""What must hold between one rule and another, for the rules to be playable."""

from collections.abc import Iterator, Mapping

from campaign.i18n import _, alternatives, listed
from campaign.rules.house.keys import Key, dotted
from campaign.rules.ruleset import Rules, Term
from campaign.rules.terms import means_none
from campaign.vocabulary import term_key

Problems = Iterator[tuple[Key, str]]

ATTRIBUTES = ("agility", "smarts", "spirit", "strength", "vigor")


def catalogues(rules: Rules) -> dict[str, Mapping[str, Term]]:
    return {name: terms for name, terms in rules if isinstance(terms, dict) and name != "words"}


def contradictions(rules: Rules) -> Problems:
    for name in ("types", "ranks", "effects"):
        if not getattr(rules, name):
            yield (name,), _("This list cannot be empty. Keep at least one entry.")
    for name, terms in catalogues(rules).items():
        yield from _shared_names(name, terms)
    yield from _ladder(rules)
    yield from _references(rules)
    yield from _effects(rules)
    yield from _casualties(rules)
    for name, archetype in rules.archetypes.items():
        if sorted(archetype.attributes) != sorted(ATTRIBUTES):
            reason = _("Give exactly these: {names}.", names=listed(ATTRIBUTES))
            yield ("archetypes", name, "attributes"), reason


def _shared_names(catalogue: str, terms: Mapping[str, Term]) -> Problems:
    owners = {term_key(term_id): term_id for term_id in terms}
    for term_id, term in terms.items():
        key = (catalogue, term_id, "name")
        for name in (term_id, term.name.en, term.name.pt_br):
            owner = owners.setdefault(term_key(name), term_id)
            if means_none(name):
                yield key, _('"{name}" is the word for having none. Choose another.', name=name)
            elif owner != term_id:
                other = dotted((catalogue, owner))
                yield key, _('"{name}" also names {key}. Choose another.', name=name, key=other)


def _ladder(rules: Rules) -> Problems:
    untrained = [name for name, it in rules.qualities.items() if it.untrained]
    if not untrained:
        yield (
            ("qualities", "*", "untrained"),
            _("No quality is for the untrained. Give one of them untrained = true."),
        )
    for name in untrained[1:]:
        first = dotted(("qualities", untrained[0]))
        yield (
            ("qualities", name, "untrained"),
            _("{key} is already for the untrained. Keep one.", key=first),
        )
    starts: dict[int, str] = {}
    for name, quality in rules.qualities.items():
        if not quality.untrained and starts.setdefault(quality.missions, name) != name:
            yield (
                ("qualities", name, "missions"),
                _(
                    "{key} also starts at {count}. Give each quality a count of its own.",
                    key=dotted(("qualities", starts[quality.missions])),
                    count=quality.missions,
                ),
            )
    if 0 not in starts:
        yield (
            ("qualities", starts[min(starts)] if starts else "*", "missions"),
            _("There is a gap: no quality is for a unit with 0 missions. Start the lowest at 0."),
        )


def _references(rules: Rules) -> Problems:
    if rules.ranks and rules.character.rank not in rules.ranks:
        missing = _('There is no rank "{name}".', name=rules.character.rank)
        choices = _("Choose from {names}.", names=alternatives(rules.ranks))
        yield ("character", "rank"), f"{missing} {choices}"
    for name, troop in rules.types.items():
        if troop.archetype and troop.archetype not in rules.archetypes:
            missing = _('There is no archetype "{name}".', name=troop.archetype)
            choices = _("Choose from {names}.", names=alternatives([*rules.archetypes, "none"]))
            yield ("types", name, "archetype"), f"{missing} {choices}"
    for name, manoeuvre in rules.manoeuvres.items():
        if manoeuvre.counters and manoeuvre.counters not in rules.manoeuvres:
            missing = _('There is no manoeuvre "{name}".', name=manoeuvre.counters)
            choices = _("Choose from {names}.", names=alternatives([*rules.manoeuvres, "none"]))
            yield ("manoeuvres", name, "counters"), f"{missing} {choices}"


def _effects(rules: Rules) -> Problems:
    starts: dict[int, str] = {}
    for name, effect in rules.effects.items():
        if starts.setdefault(effect.roll, name) != name:
            reason = _(
                "{key} also starts at {count}. Give each effect a roll of its own.",
                key=dotted(("effects", starts[effect.roll])),
                count=effect.roll,
            )
            yield ("effects", name, "roll"), reason
        if effect.affects in ("tokens_back", "tokens_taken") and effect.amount < 0:
            yield ("effects", name, "amount"), _("This is a number of tokens. Give 0 or more.")


def _casualties(rules: Rules) -> Problems:
    for fate, wounded in rules.casualties.wounded_percent.items():
        if wounded + rules.casualties.captured_percent[fate] > 100:
            reason = _(
                "With {key}, this is over 100%. Lower one of them.",
                key=dotted(("casualties", "captured_percent", fate)),
            )
            yield ("casualties", "wounded_percent", fate), reason
