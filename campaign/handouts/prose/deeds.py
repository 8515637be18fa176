"""What a hero did in a battle, as the rest of a sentence that begins with the hero's name."""

from collections.abc import Iterator, Sequence

from campaign.base.language import listed
from campaign.battles.records import BattleRecord
from campaign.battles.seen import unit_seen
from campaign.handouts.prose.phrases import PHRASES, Voice, in_clash
from campaign.rules import labels
from campaign.rules.battle import events
from campaign.rules.forces import Fighter, Side
from campaign.rules.notation import SKILL_NAMES

Deed = events.HeroRolled | events.ManoeuvreRolled
_MOST_MANOEUVRES = 3


def events_of(battle: BattleRecord, side: Side, hero: Fighter) -> list[events.OfCharacter]:
    return [
        event
        for event in battle.events
        if isinstance(event, events.OfCharacter)
        and (event.side, event.army, event.who) == (side, hero.army, hero.name)
    ]


def fall_among(own: Sequence[events.InRound]) -> events.InRound | None:
    harms = (it for it in own if isinstance(it, events.Harmed | events.HeroRolled))
    return next((it for it in harms if it.incapacitated), None)


def deeds_of(voice: Voice, battle: BattleRecord, side: Side, hero: Fighter, known: bool) -> str:
    own, force = events_of(battle, side, hero), battle.force(side)
    changes = (it for it in battle.events if isinstance(it, events.CommanderChanged))
    told = []
    if hero is force.commander:
        battles = [it for it in own if isinstance(it, events.BattleRolled) and not it.opposed]
        did_well = battles and all(it.check.successes > 1 for it in battles)
        how = f" {voice.say('superbly')}" if did_well else ""
        told.append(voice.say("commanded", side=force.name, how=how))
    elif any(it.side == side and it.commander.is_same(hero) for it in changes):
        told.append(voice.say("took command"))
    told += dict.fromkeys(deed(voice, battle, it, known) for it in _best_deeds(own))
    if any(it.side == side and it.army.name == hero.army for it in battle.withdrawals):
        told.append(voice.say("left", army=hero.army))
    if not told:
        told.append(
            voice.say("stayed out" if battle.rounds_fought else "was there", side=force.name)
        )
    return listed([*told, *_harm(voice, own, known)]) + "."


def deed(voice: Voice, battle: BattleRecord, event: Deed, known: bool) -> str:
    successes = event.check.successes
    if isinstance(event, events.HeroRolled):
        how = "superbly" if successes > 1 else "" if successes else "in vain"
        manner = how and f" {voice.say(how)}"
        key = event.skill if event.skill in SKILL_NAMES else "skill"
        return voice.say(key, how=manner, skill=event.skill)
    unit = event.unit if known else unit_seen(battle, event)
    name = battle.rules.manoeuvres[event.manoeuvre].name
    key = "led in vain" if not successes else name.en if _has_phrase(event, name.en) else "led"
    return voice.say(key, unit=unit, manoeuvre=name)


def _has_phrase(event: events.ManoeuvreRolled, name: str) -> bool:
    return name in PHRASES and name[0].isupper() and name.lower().startswith(event.manoeuvre)


def _best_deeds(own: Sequence[events.OfCharacter]) -> list[Deed]:
    """The best roll of each kind, in the order of the battle. A failure only if all failed."""
    rolls = sorted((it for it in own if isinstance(it, Deed)), key=lambda it: -it.check.successes)
    best: dict[str, Deed] = {}
    for it in rolls:
        if isinstance(it, events.HeroRolled):  # Always told, since the wounds came from it.
            best.setdefault("", it)
        elif it.check.successes or not best:
            best.setdefault(it.manoeuvre, it)
    fought = [best.pop("")] if "" in best else []
    return sorted([*[*best.values()][:_MOST_MANOEUVRES], *fought], key=lambda it: it.round)


def harm_of(own: Sequence[events.OfCharacter]) -> tuple[int, int]:
    """The wounds, and the levels of Fatigue."""
    return (
        sum(it.wounds for it in own if isinstance(it, events.Harmed)),
        sum(it.fatigue for it in own if isinstance(it, events.HeroRolled)),
    )


def _harm(voice: Voice, own: Sequence[events.OfCharacter], known: bool) -> Iterator[str]:
    wounds, fatigue = harm_of(own)
    if fall := fall_among(own):
        yield voice.say("was felled", when=in_clash(fall.round))
    elif known and (wounds or fatigue):
        yield voice.say("was hurt", harm=listed(labels.harm(wounds, fatigue)))
    elif wounds:
        yield voice.say("was wounded")
    elif any(isinstance(it, events.HeroRolled) for it in own):
        yield voice.say("was unhurt")
