"""What a hero did in a battle, as the rest of a sentence that begins with the hero's name."""

from collections.abc import Iterator, Sequence

from campaign.base.language import listed
from campaign.battles.records import BattleRecord
from campaign.battles.seen import troops_led, unit_seen
from campaign.handouts.prose.phrases import PHRASES, Voice, in_clash
from campaign.rules import labels
from campaign.rules.battle import events
from campaign.rules.forces import SIDES, Banner, Fighter, Side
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


def still_stands(battle: BattleRecord, event: Deed) -> bool:
    """A correction may have taken the hero, or the unit, out of the battle."""
    force = battle.force(event.side)
    if all(
        (it.army, it.name) != (event.army, event.who) for it in (force.commander, *force.heroes)
    ):
        return False
    return isinstance(event, events.HeroRolled) or bool(troops_led(battle, event))


def deeds_of(voice: Voice, battle: BattleRecord, side: Side, hero: Fighter, known: bool) -> str:
    own = events_of(battle, side, hero)
    standing = [it for it in own if isinstance(it, Deed) and still_stands(battle, it)]
    leaving = list(_leaving(voice, battle, side, hero))
    told = [
        *_command(voice, battle, side, hero, has_left=bool(leaving)),
        *(deed(voice, battle, it, known) for it in _best_deeds(standing)),
        *leaving,
    ]
    if not told:
        key = "stayed out" if battle.rounds_fought and not own else "was there"
        told = [voice.say(key, side=battle.force(side).name)]
    return listed([*told, *_harm(voice, own, known)]) + "."


def _command(
    voice: Voice, battle: BattleRecord, side: Side, hero: Fighter, has_left: bool
) -> Iterator[str]:
    force = battle.force(side)
    changes = [
        it for it in battle.events if isinstance(it, events.CommanderChanged) and it.side == side
    ]
    rolls = [it for it in events_of(battle, side, hero) if isinstance(it, events.BattleRolled)]
    if hero is not force.commander:
        if any(it.commander.is_same(hero) for it in changes):
            yield voice.say("took command")
        return
    if rolls or not changes:
        did_well = rolls and all(it.check.successes > 1 and not it.opposed for it in rolls)
        yield voice.say(
            "commanded", side=force.name, how=f" {voice.say('superbly')}" if did_well else ""
        )
    if changes and not has_left:
        yield voice.say("gave up command")


def _leaving(voice: Voice, battle: BattleRecord, side: Side, hero: Fighter) -> Iterator[str]:
    for gone in battle.withdrawals:
        if (gone.side, gone.army.name) == (side, hero.army):
            joined = side_at_the_end(battle, gone.army)
            if not joined:
                yield voice.say("left", army=hero.army)
            elif joined != side:
                yield voice.say("changed sides", army=hero.army, side=battle.final_name(joined))
            return


def side_at_the_end(battle: BattleRecord, army: Banner) -> Side | None:
    """None for an army that withdrew, and did not come back on either side."""
    return next((it for it in SIDES if any(map(army.is_same, battle.force(it).armies))), None)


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


def _best_deeds(own: Sequence[Deed]) -> list[Deed]:
    """The best roll of each kind, in the order of the battle. A failure only if all failed."""
    rolls = sorted(own, key=lambda it: -it.check.successes)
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
