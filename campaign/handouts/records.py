"""What each handout is made from. Every one of these holds only what its audience may know."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from campaign.base.immutable import immutable
from campaign.battles.seen import Passage, TroopRow
from campaign.members.records import ArmyRecord
from campaign.rules.forces import Side
from campaign.rules.ruleset import Rules


class Emblem(NamedTuple):
    """What marks an army or a faction. Its shield is drawn from `name`, unless it has a picture."""

    name: str
    colour: str | None = None
    picture: str | None = None
    """A `data:` address."""


@immutable(kw_only=True)
class UnitRow(TroopRow):
    uid: str | None
    army: str
    quality: str
    """After the battle."""
    quality_before: str

    @property
    def promoted(self) -> bool:
        return self.quality != self.quality_before


@immutable(kw_only=True)
class ArmyRow(TroopRow):
    uid: str | None
    emblem: Emblem


@immutable(kw_only=True)
class Feat:
    """What a commander or a hero did. Of an enemy, the figures are left out."""

    hero: str
    army: str
    story: str
    """The rest of a sentence that begins with the hero's name."""
    is_players: bool = False
    harm: str
    """A few words, or none if they came through unhurt."""
    uid: str | None = None
    sheet: str = ""
    rank: str = ""
    best_roll: int | None = None
    wounds: int = 0


@immutable(kw_only=True)
class SideView:
    side: Side
    role: str
    name: str
    emblem: Emblem
    known: bool
    """False for the enemy, of whom only what shows across the field is given."""
    commander: str
    led_by: str
    commander_sheet: str
    conditions: list[str]
    tokens: int
    total: TroopRow
    armies: list[ArmyRow]
    kinds: list[TroopRow]
    units: list[UnitRow]


Arm = Literal["foot", "horse", "ranged", "engines"]


@immutable(kw_only=True)
class FieldBlock:
    """Troops in the picture of the field. An enemy's figures stand only for the words."""

    name: str
    emblem: Emblem
    arms: list[Arm]
    strength: float
    """Beside the other blocks of its side."""
    share_lost: float
    manoeuvres: dict[int, str]
    """By their place in the rules, so that each has the same arrow in every battle."""


@immutable(kw_only=True)
class FoughtSide(SideView):
    won: bool
    fate: str
    reckoning: list[str]
    command: Feat
    heroes: list[Feat]
    blocks: list[FieldBlock]
    tokens_had: int
    """With all that came or withdrew."""
    has_walls: bool
    gave_ground: bool
    """It retreated, or was routed."""

    @property
    def feats(self) -> list[Feat]:
        """The heroes', and the commander's unless that is a stand-in."""
        return [self.command] * bool(self.command.story) + self.heroes

    @property
    def promotions(self) -> list[UnitRow]:
        return [unit for unit in self.units if unit.promoted]


class RoundView(NamedTuple):
    """Round 0 is what came before the first. Tokens are the attacker's, then the defender's."""

    number: int
    tokens_before: tuple[int, ...]
    tokens: tuple[int, ...]
    passages: list[Passage]


class Sentence(NamedTuple):
    text: str
    by_gm: bool = False


class Story(NamedTuple):
    paragraphs: list[list[Sentence]]
    summary: str
    """A few of its sentences, for the recap and the chronicle."""


@immutable(kw_only=True)
class BattleView:
    number: int
    """As the reader counts their battles."""
    state: str
    title: str
    place: str
    date: str
    seed: int | None
    headline: str
    story: Story
    notice: str
    corrections: list[str]
    sides: list[FoughtSide]
    opening_sum: list[str]
    """How the two powers became tokens."""
    rounds: list[RoundView]
    """Empty for a battle that was fought without the tool, and where only a summary is wanted."""

    @property
    def stories(self) -> list[str]:
        """The GM's own lines."""
        return [it.text for told in self.story.paragraphs for it in told if it.by_gm]


class Everyone:
    """A reader who sees every side in full."""


Reader = str | Everyone | None
"""As the GM asks for it: an army or a faction by name, everyone, or else the players."""


@immutable(kw_only=True)
class Audience:
    """Who will read a handout. With the view "army", `name` is that army's or faction's."""

    view: Literal["players", "army", "all"]
    gm: bool = False
    name: str | None = None


class Secret(NamedTuple):
    of: str
    text: str


@immutable(kw_only=True)
class Handout:
    campaign: str
    audience: Audience
    secrets: Sequence[Secret] = ()


@immutable(kw_only=True)
class BattleHandout(Handout):
    battle: BattleView


class OpeningRoll(NamedTuple):
    """A roll as it stands in the first round."""

    what: str
    dice: str
    total: str
    working: str


class HeroAtTheTable(NamedTuple):
    name: str
    roll: OpeningRoll
    toughness: int | None
    """None where the rules make no use of it."""
    wounds: int
    wound_boxes: int
    fatigue: int
    fatigue_boxes: int
    bennies: int


class UnitToLead(NamedTuple):
    name: str
    kind: str
    die: str
    manoeuvres: list[str]


class PlayerCard(NamedTuple):
    """A player's hero, and the units of their army that can be led."""

    player: str
    remarks: str
    """Parry and Edges, which change no roll."""
    army: str
    emblem: Emblem
    commands: bool
    hero: HeroAtTheTable
    units: list[UnitToLead]


@immutable(kw_only=True)
class WaitingSide(SideView):
    """A side of a battle that is about to be played."""

    rolls: list[OpeningRoll]
    bennies: int
    heroes: list[HeroAtTheTable]
    hero_names: list[str]
    cards: list[PlayerCard]


@immutable(kw_only=True)
class TableHandout(Handout):
    rules: Rules
    title: str
    place: str
    date: str
    sides: list[WaitingSide]
    opening_sum: Sequence[str]


class Honour(NamedTuple):
    """A battle that a unit's soldiers fought in."""

    title: str
    won: bool


class Encounter(NamedTuple):
    """A battle in which the readers saw another army. An enemy's numbers are in words."""

    title: str
    setting: str
    result: str
    soldiers: int | str
    lost: int | str | None


@immutable(kw_only=True)
class Sighting:
    """An army that the readers know only from the field, as it was when they last met."""

    name: str
    faction: str
    emblem: Emblem
    kinds: list[TroopRow]
    total: TroopRow
    leaders: list[tuple[str, str]]
    """Each one's name, and what they were seen to do."""
    beside: list[str]
    """The armies that stood with it."""
    conditions: list[str]
    encounters: list[Encounter]

    @property
    def last_seen(self) -> str:
        return " · ".join(filter(None, [self.encounters[-1].title, self.encounters[-1].setting]))


class PurseView(NamedTuple):
    balance: str
    outlook: list[str]
    entries: list[tuple[str, str, str]]
    """The latest: date, reason and amount."""


class Missing(NamedTuple):
    """Soldiers who are wounded or prisoners. `where` says when they are back, or who holds them."""

    who: str
    soldiers: int
    where: str


@immutable(kw_only=True)
class ArmyView:
    army: ArmyRecord
    emblem: Emblem
    battles: Sequence[Honour]
    honours: Mapping[str, Sequence[Honour]]
    """By the uid of a unit or a hero."""
    purse: PurseView | None = None
    wounded: Sequence[Missing] = ()
    captured: Sequence[Missing] = ()
    prisoners_held: Sequence[Missing] = ()


@immutable(kw_only=True)
class ArmyHandout(Handout):
    """One army, or all those of a faction."""

    rules: Rules
    name: str
    emblem: Emblem
    armies: Sequence[ArmyView]
    sightings: Sequence[Sighting]


@immutable(kw_only=True)
class Episode:
    """One thing in the timeline. Battles and missions have a `number`, as the reader counts."""

    kind: Literal["battle", "mission", "note", "secret", "side", "siege"]
    step: int
    day: int | None
    armies: Sequence[str] = ()
    """The uids of those in it that the reader saw in full."""
    number: int | None = None
    title: str = ""
    place: str = ""
    date: str = ""
    last_day: int | None = None
    last_date: str = ""
    """Of a siege, which runs for days."""
    lost: int = 0
    """The soldiers that a mission cost."""
    account: str = ""
    details: Sequence[str] = ()
    battle: BattleView | None = None


class ChapterView(NamedTuple):
    """`title` is empty in a campaign with no chapters."""

    title: str
    episodes: Sequence[Episode]


@immutable(kw_only=True)
class ArmyHistory:
    army: ArmyRecord
    emblem: Emblem
    is_gone: bool
    first_power: Decimal
    """As its first battle or mission began."""
    powers: Mapping[int, Decimal]
    """After each of its own, by place in the timeline."""


@immutable(kw_only=True)
class ChronicleHandout(Handout):
    rules: Rules
    part: str
    """Which chapter or days it is limited to; empty for the whole campaign."""
    chapters: Sequence[ChapterView]
    armies: Sequence[ArmyHistory]
    sightings: Sequence[Sighting]

    @property
    def timeline(self) -> list[Episode]:
        return [episode for chapter in self.chapters for episode in chapter.episodes]


class RecapLine(NamedTuple):
    label: str
    text: str


@immutable(kw_only=True)
class RecapHandout(Handout):
    chapter: int
    title: str
    dates: str
    lines: Sequence[RecapLine]
    hides_purses: bool
    """There was a pay day, but the recap is for more than one faction."""
