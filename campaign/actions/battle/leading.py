"""Manoeuvres: from what was typed to a hero who leads a unit."""

from campaign.actions.battle.names import called, find_roller, partly_called, pick
from campaign.actions.battle.open_battle import OpenBattle, answer
from campaign.actions.battle.play import play_roll
from campaign.errors import Refusal
from campaign.i18n import N_, _, alternatives
from campaign.records.open_battle import Position
from campaign.rules import terms
from campaign.rules.battle.heroes.choosing import choices, leaders
from campaign.rules.battle.heroes.manoeuvre import suited_to
from campaign.rules.battle.moves import Lead, Roller
from campaign.rules.battle.orders import check_between_rounds
from campaign.rules.battle.state import State
from campaign.rules.ruleset import Rules
from campaign.store.file import Campaign
from campaign.text import excerpt, fitting, not_found
from campaign.wording import labels
from campaign.wording.awaited import roller_name

_NOT_ON_THE_FIELD = N_("{name} did not take the field.")


def lead(
    campaign: Campaign, hero: str, manoeuvre: str, unit: str = "", dice: str | None = None
) -> Position:
    """The manoeuvre "none" takes an order back. With no unit, the best one for it is led.

    With `dice`, the manoeuvre is rolled at once, and so may come after others' rolls.
    """

    def moves(current: OpenBattle) -> None:
        check_can_lead(current.state)
        who = find_roller(current.state, hero, current.tx, commanders=True)
        if not current.state.between_rounds:
            _check_in_time(current.state, who, dice)
        if terms.means_none(manoeuvre):
            current.play(Lead(who.side, who.hero))
        else:
            chosen = find_manoeuvre(current.state.rules, manoeuvre)
            troop = (
                _troop(current, who, chosen, unit) if unit else _best_troop(current, who, chosen)
            )
            current.play(Lead(who.side, who.hero, chosen, troop))
        if dice is not None:
            play_roll(current, dice, who)

    return answer(campaign, "battle.order", moves)


def check_can_lead(state: State) -> None:
    if not state.rules.leading.enabled:
        raise Refusal(
            _("This battle's rules have no manoeuvres. Set up a battle with: --rules epic")
        )
    if state.ending:
        check_between_rounds(state)


def manoeuvre_names(rules: Rules) -> dict[str, str]:
    """Each manoeuvre's id, by its id and by its name in every language."""
    names: dict[str, str] = {}
    for key, rule in rules.manoeuvres.items():
        names |= dict.fromkeys((key, rule.name.en, rule.name.pt_br), key)
    return names


def find_manoeuvre(rules: Rules, typed: str) -> str:
    names = manoeuvre_names(rules)
    fits = fitting(typed, names)
    if len({names[it] for it in fits}) == 1:
        return names[fits[0]]
    shown = [labels.manoeuvre_name(rules, key) for key in rules.manoeuvres]
    way_out = _("Choose from {names}.", names=alternatives(shown))
    raise not_found(
        _('There is no manoeuvre "{name}".', name=excerpt(typed)), typed, shown, way_out
    )


def _check_in_time(state: State, who: Roller, dice: str | None) -> None:
    """Once the round is under way."""
    name = roller_name(state, who)
    if who.hero not in leaders(state, who.side):
        raise Refusal(
            _(
                "It is too late for {who} to lead a unit this round. Wait for the next one, or "
                "take the rolls back.",
                who=name,
            )
        )
    if dice is None:
        raise Refusal(
            _(
                "An order without its dice is given between rounds, and round {round} is under "
                'way. In "campaign battle play", {who} can still give both on one line.',
                round=state.round,
                who=name,
            )
        )


def _troop(current: OpenBattle, who: Roller, manoeuvre: str, typed: str) -> int:
    """Allies often have units of one name, so those that the hero could well mean come first."""
    troops = current.force(who.side).troops
    army = current.state.side(who.side).fighter(who.hero).army
    own = [troop for troop in troops if troop.army == army]
    suited = [troop for troop in own if manoeuvre in suited_to(current.state.rules, troop)]
    among = (
        called(own, typed)
        or called(troops, typed)
        or next((group for group in (suited, own) if partly_called(group, typed)), [*troops])
    )
    return troops.index(pick(among, typed, current.tx, _NOT_ON_THE_FIELD))


def _best_troop(current: OpenBattle, who: Roller, manoeuvre: str) -> int:
    state = current.state
    able = (it for it in choices(state, who.side, who.hero) if it.manoeuvre == manoeuvre)
    if best := max(able, key=lambda choice: choice.success, default=None):
        return best.troop
    raise Refusal(
        _(
            "{who} has no unit that is free for {manoeuvre} this round. See the choices: "
            "campaign battle show",
            who=roller_name(state, who),
            manoeuvre=labels.manoeuvre_name(state.rules, manoeuvre),
        )
    )
