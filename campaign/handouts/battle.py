"""A battle as one audience may know it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from typing import Any

from campaign.base.errors import notify
from campaign.base.i18n import N_, _
from campaign.battles import stored
from campaign.battles.records import BattleRecord, battle_title
from campaign.battles.telling import (
    Told,
    amendment_sentences,
    recovery_summary,
    risk_working,
    share_working,
    tell,
    verdict,
)
from campaign.handouts import sides
from campaign.handouts.audience import Knowledge, unknown_to_them
from campaign.handouts.records import (
    ArmyRow,
    BattleHandout,
    BattleView,
    FoughtSide,
    Passage,
    PassageKind,
    Reader,
    RoundView,
)
from campaign.handouts.sides import (
    banner_emblem,
    conditions_felt,
    roughly,
    secrets_of_forces,
    side_view,
)
from campaign.rules import labels
from campaign.rules.battle import events
from campaign.rules.battle.arithmetic import tokens_working
from campaign.rules.battle.events import ArmyWithdrew, Reinforced, StoryTold
from campaign.rules.forces import SIDES, Side
from campaign.store.tables.battles import Battle
from campaign.store.transaction import Campaign, reading


def battle_handout(
    campaign: Campaign, number: int | None = None, reader: Reader = None, gm: bool = False
) -> BattleHandout:
    """With no number, the latest battle that the reader had a part in."""
    with reading(campaign) as tx:
        knowledge = Knowledge(tx, reader, gm)
        battle = stored.battle_record(tx, _battle_known(knowledge, number))
        known = knowledge.sides_in(battle.number)
        return BattleHandout(
            campaign=tx.info.name,
            audience=knowledge.audience,
            battle=battle_view(knowledge, battle),
            secrets=secrets_of_forces(knowledge, map(battle.force, known)),
        )


def battle_view(knowledge: Knowledge, battle: BattleRecord, summary: bool = False) -> BattleView:
    """A `summary` leaves out the rounds, which take long to tell."""
    known = knowledge.sides_in(battle.number)
    in_full = len(known) == len(SIDES)
    told = not summary and not battle.recorded
    return BattleView(
        number=knowledge.number_for(battle.number),
        state=battle.state,
        title=battle_title(battle),
        place=battle.place,
        date=battle.when,
        # The seed gives every die: the enemy's modifiers follow from it, and the rolls to come.
        seed=battle.seed if in_full and battle.state == "finished" else None,
        headline=_headline(battle),
        verdict=verdict(battle, battle.ending) if battle.ending else "",
        outcome=verdict(battle, battle.ending, dice=False) if battle.ending else "",
        notice=_notice(battle),
        corrections=amendment_sentences(battle, withheld=set(SIDES) - set(known)),
        sides=[_side(knowledge, battle, side, known) for side in SIDES],
        stories=[event.text for event in battle.events if isinstance(event, StoryTold)],
        desertions=list(_desertions(battle)),
        opening_sum=tokens_working(battle.rules, battle.opening) if in_full and told else [],
        rounds=round_views(battle, known) if told else [],
    )


def _battle_known(knowledge: Knowledge, number: int | None) -> Battle:
    battle, reader = stored.find_battle(knowledge.tx, number), knowledge.audience.name
    if knowledge.sides_in(battle.id):
        return battle
    if reader is None:
        absent = _("The players had no part in battle {number}.", number=str(battle.id))
    else:
        absent = _("{reader} had no part in battle {number}.", reader=reader, number=str(battle.id))
    if number is not None or not knowledge.battles:
        raise unknown_to_them(absent)
    latest = max(knowledge.battles)
    notify(absent + " " + _("This is battle {number}.", number=str(latest)))
    return stored.find_battle(knowledge.tx, latest)


def _headline(battle: BattleRecord) -> str:
    if battle.state == "aborted":
        return _("Struck from the record")
    if battle.winner:
        return _("Victory for {side}", side=battle.final_name(battle.winner))
    return _("No victor") if battle.ending else _("The battle rages on")


def _desertions(battle: BattleRecord) -> Iterator[str]:
    betrayals = {
        it.army.name: battle.side_name(it.side, after_round=it.round)
        for it in battle.events
        if isinstance(it, Reinforced) and it.betrayal
    }
    for army in dict.fromkeys(it.army.name for it in battle.withdrawals):
        if army in betrayals:
            yield _(
                "In the midst of the battle, {army} {army:goes|go} over to {side}.",
                army=army,
                side=betrayals[army],
            )
        else:
            yield _("{army} {army:leaves|leave} the field before the end.", army=army)


def _notice(battle: BattleRecord) -> str:
    if battle.struck_out:
        return ""  # Its corrections say so.
    return {
        "open": _("This battle is still being fought. The report tells it so far."),
        "decided": _("Losses and promotions stand only once the GM closes the battle."),
        "aborted": _("This battle was called off, and changed nothing."),
        "finished": "",
    }[battle.state]


def _side(
    knowledge: Knowledge, battle: BattleRecord, side: Side, sides_known: Collection[Side]
) -> FoughtSide:
    force, fate, known = battle.force(side), battle.fate(side), side in sides_known
    stands = battle.state != "aborted"
    view = side_view(
        knowledge,
        battle.rules,
        side,
        force,
        known=known,
        tokens=battle.opening.tokens(side),
        aftermath=battle.aftermath.side(side) if battle.aftermath and stands else None,
    )
    gone = [_army_gone(knowledge, it) for it in battle.withdrawals if it.side == side]
    return FoughtSide(
        **vars(replace(view, armies=view.armies + gone)),
        won=stands and battle.winner == side,
        fate=labels.fate_name(fate) if fate else "",
        reckoning=reckoning(battle, side, sides_known) if stands and not battle.recorded else [],
        command=sides.feat(battle, side, force.commander, known),
        heroes=[sides.feat(battle, side, hero, known) for hero in force.heroes],
    )


def _army_gone(knowledge: Knowledge, event: ArmyWithdrew) -> ArmyRow:
    """It counts in no total, so its row has no figures."""
    left = _("left the field before round {number}", number=event.round + 1)
    return ArmyRow(
        name=event.army.name,
        detail=left,
        soldiers="",
        power=None,
        lost=None,
        left=None,
        uid=event.army.uid,
        emblem=banner_emblem(knowledge, event.army),
    )


def round_views(battle: BattleRecord, known: Collection[Side]) -> list[RoundView]:
    views = []
    before = tuple(battle.opening.tokens(side) for side in SIDES)
    for number, happened in ((0, battle.prelude), *battle.rounds):
        tokens = tuple(battle.tokens(side, after_round=number) for side in SIDES)
        views.append(RoundView(number, before, tokens, passages(battle, happened, known)))
        before = tokens
    return views


def passages(
    battle: BattleRecord, happened: Iterable[events.Event], known: Collection[Side]
) -> list[Passage]:
    """An event of a kind that EVENTS does not list is told only to those who know both sides."""
    found = []
    for event in happened:
        kind, seen_from_afar = EVENTS.get(event.kind, ("order", _withheld))
        side = event.side if isinstance(event, events.OfSide) else None
        in_full = len(known) == len(SIDES) or (event.kind in EVENTS and side in known)
        told = tell(battle, event) if in_full else seen_from_afar(battle, event)
        if told and kind:
            total = _total(event) if in_full or kind == "roll" else None
            found.append(Passage(kind, told.sentence, told.working, side, total))
    return found


def reckoning(battle: BattleRecord, side: Side, known: Collection[Side]) -> list[str]:
    """How a side's losses were arrived at: the recovery dice, the share, and the GM's last word."""
    lines = []
    if told := recovery_summary(battle, side):
        lines.append(f"{told.sentence.removesuffix('.')} ({told.working[0]}).")
    if battle.aftermath and battle.rules.aftermath.losses and side in known:
        own = battle.aftermath.side(side)
        # That ceiling is the enemy's power over the side's own, so it would give the power away.
        if own.share_limit != "enemy-power" or len(known) == len(SIDES):
            lines.append(_("Share lost: {working}.", working=share_working(battle.rules, own)))
        if risks := risk_working(own):
            lines.append(f"{risks}.")
    rulings = (
        event
        for event in battle.after_the_fighting
        if isinstance(event, events.MissionWaived)
        or (isinstance(event, events.LossesOverruled) and event.side == side)
    )
    return lines + [it.sentence for it in passages(battle, rulings, known)]


def _total(event: events.Event) -> int | None:
    if isinstance(event, events.DamageTaken):
        return event.total
    return event.check.total if isinstance(event, events.Checked) else None


def _withheld(_battle: BattleRecord, _event: events.Event) -> None:
    return None


def _without_dice(battle: BattleRecord, event: events.Event) -> Told:
    return Told(tell(battle, event).sentence)


def _harm(_battle: BattleRecord, damage: events.Harmed) -> Told:
    """Without the damage or the count of wounds, which together would give away Toughness."""
    if damage.incapacitated:
        return Told(_("{hero} falls, and is out of the battle!", hero=damage.who))
    if damage.wounds:
        return Told(_("{hero} is wounded.", hero=damage.who))
    return Told(_("{hero} comes through unhurt.", hero=damage.who))


def _reinforcements(battle: BattleRecord, event: Reinforced) -> Told:
    sentence = N_("Reinforcements for {side}: {army}, {roughly} strong, worth {tokens}.")
    if event.betrayal:
        sentence = N_(
            "Betrayal! {army} {army:goes|go} over to {side}, {roughly} strong, worth {tokens}."
        )
    told = _(
        sentence,
        side=battle.side_name(event.side, after_round=event.round),
        army=event.army.name,
        roughly=roughly(sum(troop.soldiers for troop in event.troops)),
        tokens=labels.tokens(event.change),
    )
    return Told(told)


def _manoeuvre(battle: BattleRecord, event: events.ManoeuvreRolled) -> Told:
    """The unit is known only by its kind."""
    gone = (troop for it in battle.withdrawals for troop in it.troops)
    troops = (*battle.force(event.side).troops, *gone)
    kinds = (
        labels.troop_kind(battle.rules, it.type, None)
        for it in troops
        if (it.army, it.name) == (event.unit_army, event.unit)
    )
    return _without_dice(battle, replace(event, unit=next(kinds, _("Troops")).lower()))


def _condition(battle: BattleRecord, event: events.ConditionChanged) -> Told | None:
    felt = conditions_felt([event.condition])
    return tell(battle, replace(event, condition=felt[0])) if felt else None


def _tokens(battle: BattleRecord, event: events.TokensChanged) -> Told:
    """The tokens are on the table for all to see, but the reason is that side's affair."""
    return tell(battle, replace(event, reason=""))


def _rest(battle: BattleRecord, event: events.HeroOrdered) -> Told | None:
    return tell(battle, event) if event.resting else None


EVENTS: dict[str, tuple[PassageKind | None, Callable[[BattleRecord, Any], Told | None]]] = {
    "round": (None, _withheld),
    "hero": ("roll", _without_dice),
    "damage": ("damage", _harm),
    "battle": ("roll", _without_dice),
    "losses": ("losses", tell),
    "morale": ("roll", _without_dice),
    "fought-on": ("losses", tell),
    "end": ("end", tell),
    "recovery": (None, _withheld),
    "condition": ("order", _condition),
    "hero-joined": ("order", tell),
    "hero-ordered": ("order", _rest),
    "tokens": ("order", _tokens),
    "reinforced": ("order", _reinforcements),
    "morale-overruled": ("order", tell),
    "story": ("story", tell),
    "losses-overruled": ("order", _withheld),
    "mission-waived": ("order", tell),
    "effect": ("damage", _without_dice),
    "bonus-taken": ("damage", _without_dice),
    "wounds": ("damage", _harm),
    "manoeuvre-ordered": (None, _withheld),
    "manoeuvre": ("roll", _manoeuvre),
    "clash": ("losses", tell),
    "withdrew": ("order", tell),
    "commander": ("order", tell),
}
"""By an event's kind: how it is printed, if at all, and what is told of it across the field."""
