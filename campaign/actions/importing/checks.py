"""What would be wrong with the campaign once a plan was carried out."""

from collections.abc import Iterator

from campaign.actions.importing.identity import Match
from campaign.actions.importing.plan import Plan
from campaign.counts import read_count
from campaign.errors import Refusal
from campaign.i18n import _, listed
from campaign.records.doubts import WordDoubt
from campaign.records.sheets import Values
from campaign.rules import terms
from campaign.rules.forces import falls_at
from campaign.rules.ruleset import Rules
from campaign.store.bulk import full_name
from campaign.vocabulary import Words, words_of
from campaign.wording.fields import field_label


def problems_of(rules: Rules, plan: Plan) -> Iterator[str]:
    results = {match: result_of(match, changes) for match, changes in plan.changes.items()}
    changing = {it.uid for it in results} | {it.uid for it in plan.removed}
    taken = {it.full_name for it in plan.known.values() if not it.gone and it.uid not in changing}
    commanded: set[str] = set()
    for match, result in results.items():
        kind, army = match.row.kind, result["army"]
        found = [*_out_of_reach(plan, match, result), *_incomplete(rules, match, result)]
        if (name := full_name(kind, army, result["name"])) in taken:
            in_use = _('The name "{name}" is already in use. Choose another.', name=result["name"])
            found.append(("name", in_use))
        taken.add(name)
        if takes_command(plan.changes[match], result):
            if army in commanded:
                found.append(("commander", _("An army has one commander. Mark only one.")))
            commanded.add(army)
        yield from (f"{match.row.cell(field)}: {message}" for field, message in found)


def unknown_names(plan: Plan) -> list[WordDoubt]:
    """In a table with no column of types, a new unit's name has to say what it is."""
    doubts: dict[Words, WordDoubt] = {}
    for match, changes in plan.changes.items():
        if match.row.kind == "unit" and "type" not in result_of(match, changes):
            doubt = WordDoubt("type", match.row.name, [], is_name=True)
            doubts.setdefault(words_of(match.row.name), doubt).cells.append(match.row.cell())
    return list(doubts.values())


def result_of(match: Match, changes: Values) -> Values:
    return (match.known.current if match.known else {}) | changes


def takes_command(changes: Values, result: Values) -> bool:
    return bool(result.get("commander")) and bool(changes.keys() & {"commander", "army"})


def _out_of_reach(plan: Plan, match: Match, result: Values) -> Iterator[tuple[str, str]]:
    armies = {result["army"], match.known.army if match.known else result["army"]}
    if plan.only_armies and not armies.issubset(plan.only_armies):
        message = _(
            "This file was exported for {army} alone, and can change no other army. Take back "
            "this row's change, or make it with a command.",
            army=listed(plan.army_names.get(it, "?") for it in plan.only_armies),
        )
        yield "army", message
    army = plan.known.get(result["army"])
    if army and army.gone and all(it.uid != army.uid for it in plan.changes):
        yield "army", _("That army was removed. Name another, or bring it back with --revive.")


def _incomplete(rules: Rules, match: Match, result: Values) -> Iterator[tuple[str, str]]:
    kind = match.row.kind
    lacking = [it for it in ("type", "soldiers") if kind == "unit" and it not in result]
    if "soldiers" in lacking:
        message = _(
            '{name} is a new unit, so the sheet needs a column "{header}". Add one, or name '
            "it with --column.",
            name=result["name"],
            header=field_label("soldiers"),
        )
        yield "name", message
    try:
        if match.is_gone:
            _check_terms_remain(rules, result)
        if kind == "unit" and not lacking:
            terms.check_ranged(rules, result["type"], result.get("ranged"))
        elif kind == "hero":
            most = falls_at(rules, result.get("wild_card", True))
            read_count(result.get("wounds", 0), _("Wounds"), 0, most)
    except Refusal as refusal:
        yield "ranged" if kind == "unit" else "wounds", refusal.message


def _check_terms_remain(rules: Rules, result: Values) -> None:
    """The rules may have dropped them while no living unit or hero had them."""
    finders = {"type": terms.find_type, "ranged": terms.find_ranged, "rank": terms.find_rank}
    for field, find in finders.items():
        if result.get(field):
            find(rules, result[field])
