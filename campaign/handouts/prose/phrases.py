"""The ways to say each thing in a battle's story. None of them adds a fact to its key.

A deed is what follows a hero's name in a sentence. `{where}` is empty, or begins with a space.
"""

from collections import Counter
from hashlib import sha256

from campaign.base.i18n import N_, _
from campaign.battles.records import BattleRecord
from campaign.rules.battle.events import Checked

PHRASES: dict[str, tuple[str, ...]] = {
    "meeting": (
        N_("{attacker:The} marched against {defender:the}{where}."),
        N_("{attacker:The} met {defender:the} in battle{where}."),
        N_("{defender:The} stood to meet the attack of {attacker:the}{where}."),
        N_("The war brought {attacker:the} face to face with {defender:the}{where}."),
        N_("The banners of {attacker:the} advanced on the lines of {defender:the}{where}."),
        N_("{attacker:The} gave battle to {defender:the}{where}."),
        N_("The day came when {attacker:the} fell upon {defender:the}{where}."),
    ),
    "commanders": (
        N_("{attacking} commanded the attack, and {defending} the defence."),
        N_("On one side stood {attacking}; on the other, {defending}."),
        N_("{attacking} led the attackers, and it fell to {defending} to stop them."),
        N_("It was the generalship of {attacking} against that of {defending}."),
    ),
    "commander": (
        N_("{name} was in command of {side:the}."),
        N_("At the head of {side:the} was {name}."),
    ),
    "even": (
        N_("The two sides were evenly matched."),
        N_("There was little to choose between the two forces."),
        N_("Neither side could count on greater strength."),
    ),
    "stronger": (
        N_("The greater strength lay with {side:the}."),
        N_("{side:The} began with the advantage."),
        N_("The balance of forces favoured {side:the}."),
        N_("{other:The} faced a stronger enemy."),
    ),
    "far stronger": (
        N_("{other:The} faced a far stronger enemy."),
        N_("The odds were heavily against {other:the}."),
        N_("It was an unequal fight, for the strength of {side:the} was far greater."),
    ),
    "walls": (
        N_("{side:The} fought from behind {side:its|their} defences."),
        N_("To reach {side:the}, the attackers would have to force the defences."),
    ),
    "began ahead": (
        N_("From the start, {side:the} dealt more losses than {side:it|they} took."),
        N_("The opening blows went to {side:the}."),
        N_("{side:The} soon began to gain ground."),
    ),
    "began behind": (
        N_("At first things went badly for {side:the}."),
        N_("For a time it seemed that the day would belong to {other:the}."),
        N_("{other:The} struck harder at first, and {side:the} gave ground."),
    ),
    "began level": (
        N_("At first each blow was answered with another."),
        N_("For a time neither line could gain on the other."),
        N_("The fighting opened with no advantage to either side."),
    ),
    "swayed": (
        N_("The fight swayed one way, and then the other."),
        N_("Ground was won, and lost again."),
        N_("Each side in turn had the better of it."),
    ),
    "level": (
        N_("Neither side gained the upper hand."),
        N_("The two lines gave as good as they got."),
        N_("Arms alone could not part the two sides."),
    ),
    "ahead": (
        N_("{side:The} had the better of the fighting."),
        N_("The heavier blows were dealt by {side:the}."),
        N_("It was {side:the} that gained ground."),
    ),
    "turn": (
        N_("The decisive moment came {when}{cause}."),
        N_("The scales tipped towards {side:the} {when}{cause}."),
        N_("{side:The} struck the telling blow {when}{cause}."),
        N_("The line of {other:the} bent {when}{cause}."),
    ),
    "reversal": (
        N_("But the tide turned {when}{cause}."),
        N_("All that changed {when}{cause}."),
        N_("The answer of {side:the} came {when}{cause}."),
    ),
    "one clash": (
        N_("One clash was enough{cause}."),
        N_("It was all decided at the first shock{cause}."),
        N_("{side:The} had the better of the only clash{cause}."),
    ),
    "fiercest": (
        N_("The fighting was at its hardest {when}{cause}."),
        N_("The heaviest blows fell {when}{cause}."),
        N_("The battle reached its height {when}{cause}."),
    ),
    "deed": (
        N_("For {side:the}, {hero} {did}."),
        N_("Among the ranks of {side:the}, {hero} {did}."),
    ),
    "answer": (
        N_("On the other side, {hero} {did}."),
        N_("Nor {side:was|were} {side:the} idle: {hero} {did}."),
        N_("Across the field, {hero} {did}."),
    ),
    "held together": (
        N_("In spite of the losses, {name} kept {side:the} in the fight."),
        N_("The resolve of {side:the} was tested, and {name} held the ranks together."),
        N_("{name} would not let the losses break {side:the}."),
    ),
    "fought on": (
        N_("{other:The} fought on, but never made good that loss."),
        N_("The fighting went on, but {side:the} kept the lead."),
        N_("From then on, {other:the} fought at a disadvantage."),
    ),
    "nerve decided": (
        N_("What steel had not won, nerve decided."),
        N_("But battles are also won by standing firm."),
        N_("It came down to who would hold out longer."),
    ),
    "weight decided": (
        N_("In the end the greater weight of {side:the} told."),
        N_("But {side:the} could bear the losses, and {other:the} could not."),
    ),
    "both wavered": (
        N_("Both lines wavered, and only one steadied."),
        N_("Doubt ran through both armies at once."),
    ),
    "broke": (
        N_(
            "The nerve of {other:the} gave way, and {other:it|they} fell back in good order, "
            "leaving the field to {side:the}."
        ),
        N_(
            "{other:The} could take no more, and drew off in good order; the field belonged "
            "to {side:the}."
        ),
        N_("{other:The} lost heart and retreated, ranks unbroken, and {side:the} had won."),
        N_("Victory went to {side:the} when {other:the} faltered and withdrew in good order."),
    ),
    "retreated": (
        N_("{other:The} retreated in good order, and {side:the} held the field."),
        N_("{other:The} withdrew in good order, and the victory went to {side:the}."),
        N_("The day ended with {other:the} in orderly retreat, and {side:the} victorious."),
    ),
    "routed": (
        N_("{other:The} broke and fled, and {side:the} held the field."),
        N_("The ranks of {other:the} dissolved in a rout, and the victory went to {side:the}."),
        N_("It ended in a rout, with {other:the} in flight before {side:the}."),
    ),
    "surrendered": (
        N_("{other:The} laid down {other:its|their} arms before {side:the}."),
        N_("{other:The} surrendered, and the victory went to {side:the}."),
    ),
    "destroyed": (
        N_(
            "{other:The} {other:was|were} destroyed as a fighting force, and {side:the} held "
            "the field."
        ),
        N_("When it was over, no line of {other:the} was left standing, and {side:the} had won."),
        N_("{side:The} crushed the last resistance of {other:the}."),
    ),
    "both destroyed": (N_("The two armies destroyed each other, and nobody won."),),
    "both broke": (
        N_("Both armies broke together, and the field was left to nobody."),
        N_("Courage failed on both sides at once, and there was no victor."),
    ),
    "nightfall": (
        N_("Night fell, and the armies drew apart with no victor."),
        N_("Darkness put an end to the fighting before anyone had won."),
    ),
    "truce": (
        N_("A truce was called, and the armies drew apart with no victor."),
        N_("It was a truce, and no victory, that ended the day."),
    ),
    "disengaged": (N_("The armies drew apart with no victor."),),
    "cost": (
        N_("The battle cost {side:the} {lost}, and {other:the} {others}."),
        N_("{side:The} lost {lost}; {other:the}, {others}."),
        N_("The price was {lost} for {side:the}, and {others} for {other:the}."),
    ),
    "loss": (N_("The losses of {side:the} came to {lost}."),),
    # What happens in the course of a battle.
    "reinforced": (
        N_("Fresh troops of {army:the} came up to join {side:the}."),
        N_("Help reached {side:the}: {army:the} took the field."),
    ),
    "reserves": (N_("{side:The} brought up fresh troops."),),
    "betrayal": (
        N_("Then came betrayal: {army:the} went over to {side:the}."),
        N_("In open betrayal, {army:the} went over to {side:the}."),
    ),
    "withdrew": (
        N_("{army:The} left the field before the end."),
        N_("{army:The} did not stay to see the end."),
    ),
    "new commander": (N_("{name} took command of {side:the}."),),
    "fell": (
        N_("{name} was struck down {when}."),
        N_("{side:The} saw {name} go down {when}."),
    ),
    "stood firm": (N_("{side:The} came close to breaking, but stood firm."),),
    "setback": (N_("{side:The} suffered a setback ({reason})."),),
    "boon": (N_("Fortune favoured {side:the} ({reason})."),),
    # Deeds. A manoeuvre goes by its English name, so that one renamed by the GM has no phrase.
    "Charge": (
        N_("led {unit:the} in a charge"),
        N_("charged at the head of {unit:the}"),
    ),
    "Hold the line": (
        N_("held the line with {unit:the}"),
        N_("met the enemy with the closed ranks of {unit:the}"),
    ),
    "Volley": (
        N_("directed the volleys of {unit:the}"),
        N_("brought the missiles of {unit:the} down on the enemy"),
    ),
    "Bombard": (
        N_("directed the fire of {unit:the}"),
        N_("battered the enemy with {unit:the}"),
    ),
    "Harry": (
        N_("harried the enemy with {unit:the}"),
        N_("led {unit:the} in giving the enemy no rest"),
    ),
    "Rally": (
        N_("rallied the ranks around {unit:the}"),
        N_("put new heart into the army with {unit:the}"),
    ),
    "led": (N_('led {unit:the} in the manoeuvre "{manoeuvre}"'),),
    "led in vain": (
        N_("led {unit:the} without success"),
        N_("tried in vain to make a difference with {unit:the}"),
    ),
    "fighting": (
        N_("fought hand to hand{how}"),
        N_("fought in the melee{how}"),
    ),
    "shooting": (
        N_("fought at range{how}"),
        N_("shot into the enemy's ranks{how}"),
    ),
    "arcane": (
        N_("turned arcane power on the enemy{how}"),
        N_("fought with arcane power{how}"),
    ),
    "skill": (N_("put the skill of {skill} to use{how}"),),
    "superbly": (
        N_("with great distinction"),
        N_("with mastery"),
        N_("as few could"),
        N_("to telling effect"),
    ),
    "in vain": (N_("to no avail"), N_("without luck")),
    "commanded": (N_("commanded {side:the}{how}"), N_("directed the battle for {side:the}{how}")),
    "took command": (N_("took over the command"),),
    "gave up command": (N_("handed over the command"),),
    "changed sides": (N_("went over to {side:the} with {army:the}"),),
    "left": (N_("left the field with {army:the}"),),
    "was there": (N_("took the field with {side:the}"),),
    "stayed out": (N_("stayed out of the fray"),),
    "was felled": (N_("was struck down {when}"),),
    "was hurt": (
        N_("left the field with {harm}"),
        N_("came away with {harm}"),
    ),
    "was wounded": (N_("was wounded"),),
    "was unhurt": (
        N_("came through without a scratch"),
        N_("took no wound"),
    ),
}
_CLASHES = (
    N_("in the first clash"),
    N_("in the second clash"),
    N_("in the third clash"),
    N_("in the fourth clash"),
    N_("in the fifth clash"),
    N_("in the sixth clash"),
    N_("after long fighting"),
)


class Voice:
    """Chooses among the ways to say a thing, always alike for one part of one battle.

    It goes only by what both sides saw, so that the choice gives nothing away.
    """

    def __init__(self, battle: BattleRecord, part: str) -> None:
        totals = [it.check.total for it in battle.events if isinstance(it, Checked)]
        names = (battle.opening.attacker.name, battle.opening.defender.name)
        facts = totals or (battle.name, battle.place, battle.date, battle.day)
        self._key = repr((part, names, facts))
        self._said: Counter[str] = Counter()

    def say(self, key: str, /, **values: object) -> str:
        """What is said again is said in the next way."""
        ways, first = PHRASES[key], sha256(f"{key}/{self._key}".encode()).digest()[0]
        self._said[key] += 1
        return _(ways[(first + self._said[key]) % len(ways)], **values)


def in_clash(round_number: int) -> str:
    return _(_CLASHES[min(round_number, len(_CLASHES)) - 1])
