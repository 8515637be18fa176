"""The story of a battle: who met where, how it swayed, the turning point and the end.

It is made from the events alone, and holds only what those who know these sides may know.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import accumulate, chain, takewhile

from campaign.base.grammar import begins_with_a_preposition
from campaign.base.i18n import N_, _
from campaign.battles.records import BattleRecord
from campaign.battles.seen import roughly
from campaign.handouts.prose.deeds import Deed, deed, fall_among, side_at_the_end, still_stands
from campaign.handouts.prose.phrases import Voice, in_clash
from campaign.handouts.records import Sentence, Story
from campaign.rules import labels
from campaign.rules.battle import events
from campaign.rules.forces import SIDES, Side, enemy_of

# The weaker side's tokens, as a share of the stronger one's.
_EVEN, _FAR_WEAKER = 0.85, 0.55
_MOST_FALLS = 3
_ROLES = {"attacker": N_("attackers"), "defender": N_("defenders")}


def story_of(battle: BattleRecord, known: Collection[Side]) -> Story:
    return Story(_Teller(battle, known).paragraphs(), " ".join(_Teller(battle, known).summary()))


class _Teller:
    """`side` is the winner, or else the attacker. A swing counts in that side's favour."""

    def __init__(self, battle: BattleRecord, known: Collection[Side]) -> None:
        self.voice, self.battle, self.known = Voice(battle, "story"), battle, known
        self.last_said, self.rounds_told = "", -1
        self.side: Side = battle.winner or "attacker"
        self.other = enemy_of(self.side)
        self.losses = losses = [it for it in battle.events if isinstance(it, events.TokensLost)]
        sign = 1 if self.side == "attacker" else -1
        self.swings = [
            sign
            * (it.defender_lost - it.defender_returned - it.attacker_lost + it.attacker_returned)
            for it in losses
        ]
        self.turn = self._turning_round()
        self.falls = [it for it in battle.events if fall_among([it])][:_MOST_FALLS]
        rolls = (it for it in battle.events if isinstance(it, events.MoraleRolled))
        self.stands = [it for it in rolls if it.side == battle.winner and it.check.successes]

    def paragraphs(self) -> list[list[Sentence]]:
        fighting = list(takewhile(lambda it: not isinstance(it, events.Ended), self.battle.events))
        opening = [Sentence(self._meeting()), *map(Sentence, self._sides())]
        opening += self._incidents(it for it in fighting if not it.round)
        course: list[Sentence] = []
        for number in range(1, self.battle.rounds_fought + 1):
            self.rounds_told = number - 1
            course += map(Sentence, self._clash(number))
            course += self._incidents(it for it in fighting if it.round == number)
        self.rounds_told = self.battle.rounds_fought
        course += map(Sentence, chain(self._decision(), self._end(), self._cost()))
        course += self._incidents(self.battle.events[len(fighting) :])
        course += (Sentence(it, by_gm=True) for it in self.battle.later_stories)
        return [opening, course] if self.swings else [opening + course]

    def summary(self) -> Iterator[str]:
        yield self._meeting()
        self.rounds_told = self.battle.rounds_fought
        yield from filter(None, map(self._defection, self.battle.events))
        if self.turn:
            yield self._turning_point(self.turn, follows_the_sway=False)
        yield from self._end()

    def _say(self, key: str, of: Side | None = None, /, **values: object) -> str:
        """A side that the last sentence named is called by its role instead."""
        names = {}
        for place, side in (("side", of or self.side), ("other", enemy_of(of or self.side))):
            name = self.battle.side_name(side, self.rounds_told)
            names[place] = _(_ROLES[side]) if name in self.last_said else name
        self.last_said = self.voice.say(key, **names | values)
        return self.last_said

    def _name(self, key: str, of: Side | None = None, /, **values: object) -> str:
        """As `_say`, always with both names."""
        self.last_said = ""
        return self._say(key, of, **values)

    def _clash(self, number: int) -> Iterator[str]:
        """How the battle began, and the one clash that mattered most."""
        if number == 1 and self._before_the_turn():
            yield self._sway()
        fiercest = max(
            self.losses, key=lambda it: it.attacker_lost + it.defender_lost, default=None
        )
        if number == self.turn:
            yield self._turning_point(number, follows_the_sway=True)
        elif self.turn or not fiercest or number != fiercest.round:
            return
        elif len({it.attacker_lost + it.defender_lost for it in self.losses}) > 1:
            yield self._say("fiercest", when=in_clash(number), cause=self._cause(number))
        elif best := self._best_deed(self.side, number):
            yield self._say("deed", **self._told(best))
        if answer := self._best_deed(self.other, number):
            key = "answer" if self._best_deed(self.side, number) else "deed"
            yield self._say(key, self.other, **self._told(answer))

    def _meeting(self) -> str:
        battle = self.battle
        where = battle.place and f" {_where(battle.place)}"
        attacker, defender = (battle.side_name(side) for side in SIDES)
        return self._say("meeting", where=where, attacker=attacker, defender=defender)

    def _sides(self) -> Iterator[str]:
        battle = self.battle
        first = {it: battle.force(it).commander for it in SIDES}
        first |= {
            it.side: it.commander
            for it in battle.prelude
            if isinstance(it, events.CommanderChanged)
        }
        leaders = {side: it.name for side, it in first.items() if it.name}
        if len(leaders) == len(SIDES):
            yield self._say(
                "commanders", attacking=leaders["attacker"], defending=leaders["defender"]
            )
        else:
            for side, name in leaders.items():
                yield self._say("commander", side, name=name)
        if battle.opening.defender.walls:
            yield self._say("walls", "defender")
        if not battle.recorded:
            weak, strong = sorted(SIDES, key=battle.opening.tokens)
            share = battle.opening.tokens(weak) / battle.opening.tokens(strong)
            key = "even" if share > _EVEN else "stronger" if share > _FAR_WEAKER else "far stronger"
            yield self._say(key, strong)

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
        swings = self._before_the_turn()
        lead = sum(swings)
        if min(swings) < 0 < max(swings) and (self.turn or not lead):
            return self._say("swayed")
        if self.turn:
            first = swings[0]
            return self._say(
                "began ahead" if first > 0 else "began behind" if first else "began level"
            )
        if lead:
            return self._say("ahead", self.side if lead > 0 else self.other)
        return self._say("level")

    def _turning_point(self, number: int, follows_the_sway: bool) -> str:
        swings = self._before_the_turn()
        is_reversal = follows_the_sway and swings and swings[0] < 0 and max(swings) <= 0
        key = "one clash" if len(self.swings) == 1 else "reversal" if is_reversal else "turn"
        return self._say(key, when=in_clash(number), cause=self._cause(number))

    def _cause(self, number: int) -> str:
        best = self._best_deed(self.side, number)
        return _(", as {hero} {did}", **self._told(best)) if best else ""

    def _best_deed(self, side: Side, number: int) -> Deed | None:
        """Who did most for a Battle roll, in that round. A player comes first."""
        force, known = self.battle.force(side), side in self.known
        players = {
            (it.army, it.name) for it in (force.commander, *force.heroes) if known and it.player
        }
        deeds = [
            it
            for it in self.battle.events
            if isinstance(it, Deed) and (it.side, it.round) == (side, number)
            if it.who and _points(it) and still_stands(self.battle, it)
        ]
        return max(deeds, key=lambda it: ((it.army, it.who) in players, _points(it)), default=None)

    def _told(self, done: Deed) -> dict[str, str]:
        did = deed(self.voice, self.battle, done, done.side in self.known)
        return {"hero": str(done.who), "did": did}

    def _incidents(self, happened: Iterable[events.Event]) -> Iterator[Sentence]:
        for event in happened:
            if isinstance(event, events.StoryTold):
                yield Sentence(event.text, by_gm=True)
            elif told := self._defection(event) or self._order(event) or self._ordeal(event):
                yield Sentence(told)

    def _ordeal(self, event: events.Event) -> str:
        """The first few heroes to fall, and the last time that the winner's morale held."""
        if isinstance(event, events.OfCharacter) and event.who:
            if event in self.falls:
                return self._say("fell", event.side, name=event.who, when=in_clash(event.round))
            if event in self.stands[-1:]:
                return self._say("held together", name=event.who)
        return ""

    def _defection(self, event: events.Event) -> str:
        if isinstance(event, events.Reinforced) and event.betrayal:
            return self._name("betrayal", event.side, army=event.army.name)
        if isinstance(event, events.ArmyWithdrew) and not side_at_the_end(self.battle, event.army):
            return self._say("withdrew", army=event.army.name)
        return ""

    def _order(self, event: events.Event) -> str:
        match event:
            case events.Reinforced() if not any(
                it.army.is_same(event.army) for it in self.battle.withdrawals
            ):
                is_new = not any(
                    map(event.army.is_same, self.battle.opening.force(event.side).armies)
                )
                return self._say(
                    "reinforced" if is_new else "reserves", event.side, army=event.army.name
                )
            case events.CommanderChanged() if event.commander.name and event.round:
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
        if self.turn and self.turn < len(self.swings) and self._stayed_ahead(self.turn):
            # The next sentence names both sides.
            yield self._say("fought on", side=_(_ROLES[self.side]), other=_(_ROLES[self.other]))
        if reason == "worse-roll":
            yield self._say("both wavered")
        elif self.battle.winner and self.swings and not self.turn:
            if reason == "morale":
                yield self._say("nerve decided")
            elif reason == "destroyed" and self._was_stronger():
                yield self._say("weight decided")

    def _stayed_ahead(self, since: int) -> bool:
        """In tokens. A weaker side may win round after round, and still have fewer."""
        tokens = self.battle.tokens
        rounds = range(since, len(self.swings) + 1)
        return all(tokens(self.side, it) > tokens(self.other, it) for it in rounds)

    def _was_stronger(self) -> bool:
        return self.battle.opening.tokens(self.side) > self.battle.opening.tokens(self.other)

    def _end(self) -> Iterator[str]:
        if not (ending := self.battle.ending):
            return
        fate = ending.fate(self.other)
        if ending.winner:
            lost_heart = fate == "retreated" and ending.reason in ("morale", "worse-roll")
            yield self._name("broke" if lost_heart else fate)
        elif fate == "disengaged":
            yield self._say(fate if ending.reason == "recorded" else ending.reason)
        else:
            yield self._say("both destroyed" if fate == "destroyed" else "both broke")

    def _cost(self) -> Iterator[str]:
        if not (aftermath := self.battle.aftermath) or self.battle.state == "aborted":
            return
        # The exact count comes first, since it has the word "soldiers".
        lost = {
            side: labels.soldiers(count) if side in self.known else roughly(count)
            for side in sorted((self.side, self.other), key=lambda it: it not in self.known)
            if (count := aftermath.side(side).soldiers_lost)
            if side in self.known or self.battle.force(side).soldiers > 1  # One is no "handful".
        }
        if len(lost) == len(SIDES):
            first, second = lost
            yield self._say("cost", first, lost=lost[first], others=lost[second])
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
