"""The story of a battle: who met where, how it swayed, the turning point and the end.

It is made from the events alone, and holds only what those who know these sides may know.
"""

from collections.abc import Collection, Iterator
from itertools import accumulate

from campaign.base.grammar import begins_with_a_preposition
from campaign.base.i18n import _
from campaign.battles.records import BattleRecord
from campaign.battles.seen import roughly
from campaign.handouts.prose.deeds import Deed, deed, fall_among
from campaign.handouts.prose.phrases import Voice, in_clash
from campaign.handouts.records import Sentence, Story
from campaign.rules import labels
from campaign.rules.battle import events
from campaign.rules.forces import SIDES, Side, enemy_of

# The weaker side's tokens, as a share of the stronger one's.
_EVEN, _FAR_WEAKER = 0.85, 0.55
_MOST_FALLS = 3


def story_of(voice: Voice, battle: BattleRecord, known: Collection[Side]) -> Story:
    return _Teller(voice, battle, known).story()


class _Teller:
    """`side` is the winner, or else the attacker. A swing counts in that side's favour."""

    def __init__(self, voice: Voice, battle: BattleRecord, known: Collection[Side]) -> None:
        self.voice, self.battle, self.known = voice, battle, known
        self.side: Side = battle.winner or "attacker"
        self.other = enemy_of(self.side)
        losses = (it for it in battle.events if isinstance(it, events.TokensLost))
        sign = 1 if self.side == "attacker" else -1
        self.swings = [
            sign
            * (it.defender_lost - it.defender_returned - it.attacker_lost + it.attacker_returned)
            for it in losses
        ]
        self.turn = self._turning_round()

    def story(self) -> Story:
        meeting, turn, end = self._meeting(), self._turning_point(), list(self._end())
        opening = [Sentence(it) for it in (meeting, *self._sides())]
        course: list[Sentence] = []
        incidents = list(self._incidents())
        for number in range(self.battle.rounds_fought + 1):
            told = [self._sway()] if number == 1 else []
            told += [turn] if number == self.turn else []
            later = [it for at, it in incidents if at == number]
            (course if number else opening).extend([*map(Sentence, filter(None, told)), *later])
        course += map(Sentence, [*self._decision(), *end, *self._cost()])
        course += [it for at, it in incidents if at is None]
        defections = filter(None, map(self._defection, self.battle.events))
        return Story(
            paragraphs=[opening, course] if self.swings else [opening + course],
            summary=" ".join(
                filter(None, [meeting, *defections, self._turning_point(alone=True), *end])
            ),
        )

    def _say(self, key: str, side: Side | None = None, /, **values: object) -> str:
        side = side or self.side
        names = {
            "side": self.battle.final_name(side),
            "other": self.battle.final_name(enemy_of(side)),
        }
        return self.voice.say(key, values.get("name", ""), **names | values)

    def _meeting(self) -> str:
        battle = self.battle
        where = battle.place and f" {_where(battle.place)}"
        names = {side: battle.side_name(side) for side in SIDES}
        return self.voice.say(
            "meeting", where=where, attacker=names["attacker"], defender=names["defender"]
        )

    def _sides(self) -> Iterator[str]:
        battle = self.battle
        leaders = {it: name for it in SIDES if (name := battle.force(it).commander.name)}
        if len(leaders) == len(SIDES):
            yield self._say(
                "commanders", attacking=leaders["attacker"], defending=leaders["defender"]
            )
        else:
            for side, name in leaders.items():
                yield self._say("commander", name=name, side=battle.side_name(side))
        if battle.opening.defender.walls:
            yield self._say("walls", side=battle.side_name("defender"))
        if not battle.recorded:
            weak, strong = sorted(SIDES, key=battle.opening.tokens)
            share = battle.opening.tokens(weak) / battle.opening.tokens(strong)
            key = "even" if share > _EVEN else "stronger" if share > _FAR_WEAKER else "far stronger"
            yield self._say(key, weak=battle.side_name(weak), strong=battle.side_name(strong))

    def _turning_round(self) -> int | None:
        """The winner's best round, from the one in which it took the lead for good."""
        leads = [0, *accumulate(self.swings)]
        if not self.battle.winner or leads[-1] <= 0:
            return None
        since = max(at for at, lead in enumerate(leads) if lead <= 0) + 1
        return max(range(since, len(leads)), key=lambda it: self.swings[it - 1])

    def _before_the_turn(self) -> list[int]:
        return self.swings[: self.turn - 1] if self.turn else self.swings

    def _sway(self) -> str:
        """Up to the turning point or, where there is none, all through."""
        if not (swings := self._before_the_turn()):
            return ""
        lead = sum(swings)
        if min(swings) < 0 < max(swings) and (self.turn or not lead):
            return self._say("swayed")
        if self.turn:
            return self._say(
                "began ahead" if lead > 0 else "began behind" if lead else "began level"
            )
        return (
            self._say("ahead", self.side if lead > 0 else self.other)
            if lead
            else self._say("level")
        )

    def _turning_point(self, alone: bool = False) -> str:
        """Told `alone`, it cannot lean on the sentence before it."""
        if not self.turn:
            return ""
        swings = self._before_the_turn()
        is_reversal = not alone and sum(swings) < 0 and max(swings) <= 0
        key = "one clash" if len(self.swings) == 1 else "reversal" if is_reversal else "turn"
        return self._say(key, when=in_clash(self.turn), cause=self._cause())

    def _cause(self) -> str:
        """The winner's deed of that round that did most for the clash. A player's comes first."""
        force = self.battle.force(self.side)
        heroes = (force.commander, *force.heroes) if self.side in self.known else ()
        players = {(it.army, it.name) for it in heroes if it.player}
        deeds = [
            it
            for it in self.battle.events
            if isinstance(it, Deed) and (it.side, it.round) == (self.side, self.turn)
            if it.who and _points(it)
        ]
        if not deeds:
            return ""
        best = max(deeds, key=lambda it: ((it.army, it.who) in players, _points(it)))
        did = deed(self.voice, self.battle, best, self.side in self.known, about="turn")
        return _(", as {hero} {did}", hero=best.who, did=did)

    def _incidents(self) -> Iterator[tuple[int | None, Sentence]]:
        """Each with its round, or with None if the GM told it after the end."""
        is_over, falls = False, 0
        for event in self.battle.events:
            is_over |= isinstance(event, events.Ended)
            if isinstance(event, events.StoryTold):
                yield None if is_over else event.round, Sentence(event.text, by_gm=True)
            elif isinstance(event, events.OfCharacter) and fall_among([event]):
                if (falls := falls + 1) <= _MOST_FALLS:
                    told = self._say("fell", event.side, name=event.who, when=in_clash(event.round))
                    yield event.round, Sentence(told)
            elif told := self._defection(event) or self._order(event):
                yield event.round, Sentence(told)
        yield from ((None, Sentence(it, by_gm=True)) for it in self.battle.later_stories)

    def _defection(self, event: events.Event) -> str:
        betrayals = [
            it for it in self.battle.events if isinstance(it, events.Reinforced) and it.betrayal
        ]
        if isinstance(event, events.Reinforced) and event.betrayal:
            return self._say("betrayal", event.side, army=event.army.name)
        if isinstance(event, events.ArmyWithdrew):
            changed_sides = any(it.army.is_same(event.army) for it in betrayals)
            return "" if changed_sides else self._say("withdrew", army=event.army.name)
        return ""

    def _order(self, event: events.Event) -> str:
        match event:
            case events.Reinforced():
                is_new = not any(
                    map(event.army.is_same, self.battle.opening.force(event.side).armies)
                )
                return self._say(
                    "reinforced" if is_new else "reserves", event.side, army=event.army.name
                )
            case events.CommanderChanged() if event.commander.name:
                return self._say("new commander", event.side, name=event.commander.name)
            case events.MoraleOverruled():
                return self._say("stood firm", event.side)
            case events.TokensChanged() if event.reason and event.side in self.known:
                return self._say(
                    "boon" if event.change > 0 else "setback", event.side, reason=event.reason
                )
        return ""

    def _decision(self) -> Iterator[str]:
        """What leads from the course of the battle to its end."""
        reason = self.battle.ending.reason if self.battle.ending else None
        if self.turn and self.turn < len(self.swings):
            yield self._say("fought on")
        if reason == "worse-roll":
            yield self._say("both wavered")
        elif self.battle.winner and self.swings and not self.turn:
            if reason == "morale":
                yield self._say("nerve decided")
            elif reason == "destroyed" and self._was_stronger():
                yield self._say("weight decided")

    def _was_stronger(self) -> bool:
        return self.battle.opening.tokens(self.side) > self.battle.opening.tokens(self.other)

    def _end(self) -> Iterator[str]:
        if not (ending := self.battle.ending):
            return
        fate = ending.fate(self.other)
        if ending.winner:
            lost_heart = fate == "retreated" and ending.reason in ("morale", "worse-roll")
            yield self._say("broke" if lost_heart else fate)
        elif fate == "disengaged":
            yield self._say(fate if ending.reason == "recorded" else ending.reason)
        else:
            yield self._say("both destroyed" if fate == "destroyed" else "both broke")

    def _cost(self) -> Iterator[str]:
        if not (aftermath := self.battle.aftermath) or self.battle.state == "aborted":
            return
        lost = {
            side: labels.soldiers(count) if side in self.known else roughly(count)
            for side in (self.side, self.other)
            if (count := aftermath.side(side).soldiers_lost)
        }
        if len(lost) == len(SIDES):
            yield self._say("cost", lost=lost[self.side], others=lost[self.other])
        else:
            yield from (self._say("loss", side, lost=count) for side, count in lost.items())


def _where(place: str) -> str:
    """The GM may have typed the preposition too, as in "By the river"."""
    if begins_with_a_preposition(place):
        return place[0].lower() + place[1:]
    return _("at {place:the}", place=place)


def _points(event: Deed) -> int:
    """What it did to the two Battle rolls."""
    if isinstance(event, events.HeroRolled):
        return event.bonus
    return abs(event.amount) if event.affects.endswith("battle") else 0
