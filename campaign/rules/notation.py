"""What the GM types in one breath: dice, a condition, a skill, a list of troops."""

import re
from collections import Counter
from dataclasses import asdict, replace
from typing import NamedTuple

from campaign.base.counts import MAX_MODIFIER, MAX_SOLDIERS, parse_number, read_count
from campaign.base.errors import Refusal
from campaign.base.i18n import N_, _
from campaign.base.language import fold
from campaign.base.text import clean_name, excerpt
from campaign.base.vocabulary import word_lists
from campaign.rules import terms
from campaign.rules.dice import Dice, PlainDie, Shown, TraitDice
from campaign.rules.forces import Banner, Character, Condition, Fighter, Skill, Troop, stand_in
from campaign.rules.power import Strength, ladder, power_of, quality_of
from campaign.rules.ruleset import Rules, Trait
from campaign.rules.terms import Glossary, TroopKind

SKILL_NAMES = {"fighting": N_("Fighting"), "shooting": N_("Shooting"), "arcane": N_("Arcane")}

_DIE = r"[0-9]{1,6}(?:\+[0-9]{1,6})*"
_EFFECT = re.compile(r"(?:(battle|batalha)|(morale|moral))? ?([+-]? ?[0-9]+)")
# A comma between digits belongs to a number: "1,000 light infantry, 20 siege engine".
_NEXT_TROOP = re.compile(
    r";|(?<![0-9]),|,(?![0-9])|\s(?:and|e|\+)\s(?=[0-9]|(?:an?|one|uma?) [^,;]*\[)"
)
_ONE_MONSTER = re.compile(r"(?:an?|one|uma?) (?=.*\[)", re.IGNORECASE)
_TROOP = re.compile(r"(-?[0-9][0-9., ]*)(?:(k|mil|thousand) )?\s*(\D.*)")
_LEADERS_DIE = re.compile(r"(?:(\w+):? )?\b([dD][0-9]+(?:[+-][0-9]+)?)\b")


def parse_dice(text: str, dice: Dice) -> Shown:
    """`9`, `11,3` or `11 3`; an ace may be left as a sum, `8+3,3`."""
    typed = re.split(r"[,;\s]+", re.sub(r"\s*\+\s*", "+", text).strip(" ,;"))
    sums = [[int(face) for face in it.split("+")] for it in typed if re.fullmatch(_DIE, it)]
    if isinstance(dice, PlainDie):
        typed = [face for it in typed for face in it.split("+")]
        sums = [[face] for faces in sums for face in faces]
    # On a trait die, `5+2` is no ace: it is a modifier, which would be counted twice.
    aces = {face for faces in sums for face in faces[:-1]}
    modified = isinstance(dice, TraitDice) and not aces <= {dice.sides, dice.wild_die}
    if len(sums) < len(typed) or modified:
        raise Refusal(
            _(
                '"{text}" is not a roll. Give what the dice showed, aces added up and before any '
                "modifier: 9, or 11,3.",
                text=excerpt(text),
            )
        )
    return tuple(map(sum, sums))


def parse_condition(rules: Rules, text: str) -> Condition:
    """One from the rules, or the GM's own: `flank march=+2`, `oath=morale+2`."""
    name, equals, effect = text.rpartition("=")
    if not equals:
        try:
            found = terms.find_condition(rules, text)
        except Refusal as refusal:
            own = _('For one of your own, write "flank march=+2" or "oath=morale+2".')
            raise Refusal(f"{refusal.message} {own}") from refusal
        return Condition(name=found, **rules.conditions[found].model_dump(exclude={"name"}))
    parts = _EFFECT.fullmatch(fold(effect.replace("−", "-")))
    if not parts:
        raise Refusal(
            _(
                '"{text}" is not a modifier. Write "flank march=+2" for the Battle roll, or '
                '"oath=morale+2" for morale.',
                text=excerpt(text),
            )
        )
    name = clean_name(name)
    value = read_count(parts[3], name, -MAX_MODIFIER, MAX_MODIFIER)
    if parts[2]:
        return Condition(name=name, custom=True, morale=value)
    return Condition(name=name, custom=True, battle=value)


def parse_skill(rules: Rules, character: Character, text: str) -> Skill:
    """One of the character's combat skills, or any other with its die: `Riding=d8`."""
    name, equals, trait = text.partition("=")
    known = combat_skill(name)
    if equals:
        return Skill(known or clean_name(name), Trait.parse(trait))
    if not known:
        raise Refusal(
            _(
                '"{text}" is not Fighting, Shooting or Arcane. Give another skill with its die: '
                '"Riding=d8".',
                text=excerpt(text),
            )
        )
    return character.skill(rules, known)


def combat_skill(typed: str) -> str | None:
    """Which of the three the word names. Any arcane skill, such as Faith, is "arcane"."""
    headers = word_lists()["headers"]
    return next((it for it in SKILL_NAMES if fold(typed) in map(fold, headers[it])), None)


def is_a_skill(typed: str) -> bool:
    return bool(combat_skill(typed)) or fold(typed) in map(fold, word_lists()["skills"])


class Leader(NamedTuple):
    name: str
    battle: Trait
    spirit: Trait


def take_leader(rules: Rules, listing: str) -> tuple[str, Leader | None]:
    """The list of troops without its leader, and the leader if it names one.

    In `commander Snik d8 d6` the dice are for Battle and Spirit, unless a word before one says.
    """
    titles, ranks = ("|".join(word_lists()[it]) for it in ("leaders", "leaders_ranks"))
    start = rf"(?:^|[,;]| and | e ) *(?:(?:{titles}):? |(?=(?:{ranks}) ))"
    found = list(re.finditer(rf"{start}(.+?)(?=[,;] *[0-9]|{start}|$)", listing, re.IGNORECASE))
    if not found:
        return listing, None
    if found[1:]:
        raise Refusal(_("An army has one commander. Mark only one."))
    headers, named, unnamed = word_lists()["headers"], {}, []

    def take(die: re.Match[str]) -> str:
        word = fold(die[1] or "")
        if trait := next((it for it in ("battle", "spirit") if word in map(fold, headers[it])), ""):
            named[trait] = Trait.parse(die[2])
            return ""
        unnamed.append(Trait.parse(die[2]))
        return die[1] or ""

    name = re.sub(r"\([ ,;e]*\)", "", _LEADERS_DIE.sub(take, found[0][1])).strip(" ,;.")
    battle, spirit = (
        named.get(it) or (unnamed.pop(0) if unnamed else getattr(rules.character, it))
        for it in ("battle", "spirit")
    )
    return listing.replace(found[0][0], ""), Leader(clean_name(name), battle, spirit)


def parse_passing_foe(rules: Rules, text: str) -> tuple[Banner, tuple[Troop, ...], Fighter | None]:
    """`Bandits: 300 light infantry veteran, 20 light cavalry, commander Snik d8`."""
    name, listing = split_foe(text)
    banner = Banner(uid=None, name=clean_name(name))
    listing, leader = take_leader(rules, listing)
    parsed = _parse_listing(Glossary(rules), listing)
    listed = _numbered([(re.sub(r" *\[[\d., ]+]", "", words), it) for words, it in parsed])
    commander = leader and replace(stand_in(rules), army=banner.name, **leader._asdict())
    troops = tuple(
        Troop(
            **asdict(strength),
            uid=None,
            army=banner.name,
            name=words,
            seniority=place,
            quality=quality_of(rules, strength.missions, strength.trained),
            power=power_of(rules, strength),
        )
        for place, (words, strength) in enumerate(listed)
    )
    return banner, troops, commander


def parse_troops(rules: Rules, listing: str) -> list[tuple[str, Strength]]:
    """`1500 heavy infantry experienced, 200 light cavalry`, each with a name for a new unit."""
    glossary = Glossary(rules)
    troops = _parse_listing(glossary, listing)
    return _numbered([(glossary.unit_name(words), strength) for words, strength in troops])


def split_troops(listing: str) -> list[str]:
    parts = (part.strip() for part in _NEXT_TROOP.split(listing.strip(" ,;.")))
    return [_ONE_MONSTER.sub("1 ", it, count=1) if _ONE_MONSTER.match(it) else it for it in parts]


def words_of_troop(part: str) -> str:
    """Without its count, if it has one."""
    return found[3] if (found := _TROOP.fullmatch(part)) else part


def split_foe(text: str) -> tuple[str, str]:
    """The name of a passing foe, and its list of troops."""
    found = re.fullmatch(r"(.*):( *[0-9].*)", text)
    return (found[1], found[2]) if found else text.rpartition(":")[::2]


def average_quality(rules: Rules) -> str:
    """The quality of a listed troop that is given none."""
    trained = (key for _missions, key in ladder(rules))
    return min(trained, key=lambda key: abs(rules.qualities[key].percent))


def _parse_listing(glossary: Glossary, listing: str) -> list[tuple[str, Strength]]:
    return [_parse_troop(glossary, part) for part in split_troops(listing)]


def _numbered(troops: list[tuple[str, Strength]]) -> list[tuple[str, Strength]]:
    """A name that comes again gets a number."""
    seen: Counter[str] = Counter()
    named = []
    for name, strength in troops:
        seen[fold(name)] += 1
        named.append((f"{name} ({seen[fold(name)]})" if seen[fold(name)] > 1 else name, strength))
    return named


def _parse_troop(glossary: Glossary, text: str) -> tuple[str, Strength]:
    """The GM's words for the troop, and the troop."""
    rules, parts = glossary.rules, _TROOP.fullmatch(text)
    if not parts:
        raise Refusal(
            _(
                '"{text}" is not a troop. Give a number and a type: '
                '"300 light infantry veteran, 20 light cavalry".',
                text=excerpt(text),
            )
        )
    name, count = clean_name(parts[3]), parts[1]
    if parts[2] and (thousands := parse_number(count)):
        count = f"{thousands * 1000:.2f}"
    kind = _troop_kind(glossary, name, text)
    terms.check_ranged(rules, kind.type, kind.ranged)
    rule = rules.qualities[kind.quality or average_quality(rules)]
    strength = Strength(
        type=kind.type,
        ranged=kind.ranged,
        soldiers=read_count(count, _("Soldiers"), 1, MAX_SOLDIERS),
        missions=rule.missions,
        trained=not rule.untrained,
    )
    return name[0].upper() + name[1:], strength


def _troop_kind(glossary: Glossary, name: str, text: str) -> TroopKind:
    if not glossary.kind(name) and (spare := glossary.words_beside_a_type(name)):
        raise Refusal(
            _(
                'In "{text}", "{words}" is not understood. After the type come at most one ranged '
                "training and one quality; see them with: campaign rules show",
                text=excerpt(text),
                words=spare,
            )
        )
    return terms.find_troop(glossary.rules, name)
