"""Putting on record a battle that was fought without the tool."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from campaign.actions.battle.fight import apply_aftermath, describe_battle, new_battle, with_toll
from campaign.actions.battle.names import find_side, role_words, sides_named
from campaign.actions.battle.setup import gather, muster, rules_for
from campaign.actions.corrections.losses import read_losses
from campaign.counts import read_count
from campaign.errors import Refusal
from campaign.i18n import _, alternatives, every_language
from campaign.records.battle import BattleRecord, Forces, Setup
from campaign.rules.battle import engine
from campaign.rules.battle.aftermath import Aftermath, HeroOutcome, SideAftermath, unit_outcome
from campaign.rules.battle.engine import Entry
from campaign.rules.battle.events import Ended
from campaign.rules.battle.moves import Disengage, Retreat
from campaign.rules.forces import SIDES, Fighter, Force, Opening, Side, Troop, enemy_of, resized
from campaign.rules.ruleset import Fate, Rules
from campaign.store import battles
from campaign.store.codec import encode
from campaign.store.file import Campaign
from campaign.store.transaction import Change, Reading, changing
from campaign.text import excerpt, fold, not_found
from campaign.wording import labels

_DEFEATS: tuple[Fate, ...] = ("retreated", "routed", "surrendered", "destroyed")
_NOBODY = ("none", "nobody", "draw", "nenhum", "ninguem", "empate")


@dataclass(frozen=True, kw_only=True)
class Result:
    """How the battle went, as the GM typed it."""

    winner: str
    fate: str | None = None
    losses: Sequence[str] = ()
    history_only: bool = False


def record_battle(campaign: Campaign, setup: Setup, result: Result) -> BattleRecord:
    with changing(campaign, "battle.record") as tx:
        return record_in(tx, setup, result)


def record_in(tx: Change, setup: Setup, result: Result) -> BattleRecord:
    rules, opening = rules_for(tx, setup), muster(tx, setup).opening
    if result.history_only:
        opening, losses = _before_its_losses(tx, setup, opening, result.losses)
    else:
        losses = read_battle_losses(tx, result.losses, _forces(opening))
    winner = read_winner(result.winner, _forces(opening))
    beaten = opening.force(enemy_of(winner)).troops if winner else ()
    wiped_out = all(losses.get(troop) == troop.soldiers for troop in beaten)
    ending = recorded_ending(winner, result.fate, "destroyed" if wiped_out else "retreated")
    attacker, defender = (_side_aftermath(rules, opening, side, losses) for side in SIDES)
    aftermath = Aftermath(attacker=attacker, defender=defender)
    battle = new_battle(tx, setup, opening, seed=None)
    battle.state = "finished"
    battle.winner = winner
    battle.aftermath = encode(aftermath)
    battle.history_only = result.history_only
    tx.add(battle)
    battles.append_entries(tx, battle, [ending])
    apply_aftermath(tx, battle, _forces(opening), aftermath)
    describe_battle(tx, battle)
    tx.describe(winner=winner, history_only=result.history_only)
    return with_toll(tx, battle, battles.stored_record(tx, battle))


def read_battle_losses(
    tx: Reading,
    typed: Sequence[str],
    forces: Forces,
    capped: bool = True,
    recorded: Mapping[Troop, int] | None = None,
) -> dict[Troop, int]:
    """Besides a unit, a loss may name an army or a whole side."""
    troops = forces.attacker.troops + forces.defender.troops
    groups: dict[str, Sequence[Troop]] = {}
    for side in SIDES:
        force = forces.side(side)
        groups |= dict.fromkeys((*role_words(side), force.name), force.troops)
    for army in {troop.army for troop in troops}:
        groups[army] = [troop for troop in troops if troop.army == army]
    return read_losses(tx, typed, troops, groups, capped, recorded)


def read_winner(typed: str, forces: Forces) -> Side | None:
    """A side, or nobody. Here an army called "A" or "Draw" goes before those words."""
    if named := sides_named(forces, typed):
        return named[0]
    return None if fold(typed) in _NOBODY else find_side(forces, typed, others=[_("nobody")])


def recorded_ending(winner: Side | None, typed_fate: str | None, usual: Fate) -> Entry:
    """The battle's one entry. The loser meets the `usual` fate, unless another is typed."""
    if not winner and typed_fate is not None:
        raise Refusal(_("Where nobody wins, no side is beaten. Leave out --fate."))
    fates: dict[Side, Fate] = dict.fromkeys(SIDES, "disengaged")
    if winner:
        fates[winner] = "held"
        fates[enemy_of(winner)] = usual if typed_fate is None else _read_fate(typed_fate)
    ended = Ended(
        round=0,
        reason="recorded",
        winner=winner,
        attacker_fate=fates["attacker"],
        defender_fate=fates["defender"],
    )
    return Entry(Retreat(enemy_of(winner)) if winner else Disengage("truce"), (ended,))


def unharmed(hero: Fighter) -> HeroOutcome:
    return HeroOutcome(
        uid=hero.uid,
        army=hero.army,
        name=hero.name,
        wounds_before=hero.wounds,
        wounds=hero.wounds,
        fatigue_before=hero.fatigue,
        fatigue=hero.fatigue,
        incapacitated=False,
    )


def _forces(opening: Opening) -> Forces:
    return Forces(opening.attacker, opening.defender)


def _read_fate(typed: str) -> Fate:
    for fate in _DEFEATS:
        if fold(typed) in map(fold, every_language(labels.FATES[fate])):
            return fate
    raise not_found(
        _('There is no fate "{name}".', name=excerpt(typed)),
        typed,
        map(labels.fate_name, _DEFEATS),
        _("Choose from {names}.", names=alternatives(map(labels.fate_name, _DEFEATS))),
    )


def _before_its_losses(
    tx: Reading, setup: Setup, opening: Opening, typed: Sequence[str]
) -> tuple[Opening, dict[Troop, int]]:
    """The sides with their dead put back, where the roster has already lost them."""
    rules = rules_for(tx, setup)

    def with_the_emptied(force: Force, names: Sequence[str]) -> Force:
        everyone = gather(tx, rules, names).troops
        troops = tuple(it for it in everyone if it in force.troops or not it.soldiers)
        return replace(force, troops=troops)

    today = Forces(
        with_the_emptied(opening.attacker, [setup.attacker, *setup.attacker_allies]),
        with_the_emptied(opening.defender, [setup.defender, *setup.defender_allies]),
    )
    losses: dict[Troop, int] = {}
    typed_losses = read_battle_losses(tx, typed, today, capped=False)

    def as_it_was(troop: Troop) -> Troop:
        lost = typed_losses.get(troop, 0)
        if troop.uid:
            troop = resized(rules, troop, troop.soldiers + lost)
        # A passing foe is typed as it took the field, so it alone can be given too many.
        losses[troop] = read_count(lost, troop.name, 0, troop.soldiers)
        return troop

    attacker, defender = (
        replace(force, troops=tuple(it for it in map(as_it_was, force.troops) if it.soldiers))
        for force in (today.attacker, today.defender)
    )
    return engine.deploy(rules, attacker, defender, counts_mission=False), losses


def _side_aftermath(
    rules: Rules, opening: Opening, side: Side, losses: Mapping[Troop, int]
) -> SideAftermath:
    force = opening.force(side)
    lost = [losses.get(troop, 0) for troop in force.troops]
    return SideAftermath(
        tokens_had=opening.tokens(side),
        tokens_lost=0,
        tokens_recovered=0,
        share=Fraction(sum(lost), force.soldiers),
        share_limit=None,
        units=tuple(
            unit_outcome(
                rules, troop, lost=count, lost_by_rules=count, counts_mission=opening.counts_mission
            )
            for troop, count in zip(force.troops, lost, strict=True)
        ),
        heroes=tuple(map(unharmed, force.heroes)),
    )
