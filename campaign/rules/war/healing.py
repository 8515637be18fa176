"""A day of a hero's natural healing."""

from dataclasses import replace

from campaign.rules.dice import Check
from campaign.rules.forces import Character, falls_at, is_incapacitated
from campaign.rules.ruleset import Rules
from campaign.rules.war.happenings import Kind
from campaign.rules.war.world import HeroShift, World, WorldHero


def wounds_after(rules: Rules, hero: Character, check: Check) -> int:
    table = rules.healing
    if check.critical:
        worst = max(hero.wounds, falls_at(rules, hero.wild_card))
        return min(hero.wounds + table.critical_wounds, worst)
    healed = (0, table.success_wounds, table.raise_wounds)[min(check.successes, 2)]
    return max(hero.wounds - healed, 0)


def heal(world: World, hero: WorldHero) -> None:
    rules = world.rules
    if hero.sheet.fatigue and rules.healing.fatigue_per_day:
        _rest(world, hero)
    if hero.sheet.wounds and (world.played - hero.wounded_at) % rules.healing.every_days == 0:
        _roll_vigor(world, hero)


def _rest(world: World, hero: WorldHero) -> None:
    before = hero.sheet
    fatigue = max(before.fatigue - world.rules.healing.fatigue_per_day, 0)
    _change(world, hero, "rested", before.wounds, fatigue)
    if _is_up_again(world.rules, before, hero.sheet):
        world.tell("up-again", needs_gm=True, armies=(hero.army,), who=before.name)
    if not fatigue:
        world.tell("rested", armies=(hero.army,), who=before.name)


def _roll_vigor(world: World, hero: WorldHero) -> None:
    rules, before = world.rules, hero.sheet
    about = {"armies": (hero.army,), "who": before.name}
    if before.player and rules.healing.players_roll:
        world.tell("roll-due", needs_gm=True, wounds=before.wounds, **about)
        return
    check = world.roll(f"hero {hero.id}", before, before.vigor)
    wounds = wounds_after(rules, before, check)
    if wounds == before.wounds:
        return
    kind: Kind = "worsened" if wounds > before.wounds else "healed"
    _change(world, hero, kind, wounds, before.fatigue)
    needs_gm = _is_up_again(rules, before, hero.sheet) or not wounds
    world.tell(kind if wounds else "fit", needs_gm, check=check, wounds=wounds, **about)


def _is_up_again(rules: Rules, before: Character, after: Character) -> bool:
    return is_incapacitated(rules, before) and not is_incapacitated(rules, after)


def _change(world: World, hero: WorldHero, kind: str, wounds: int, fatigue: int) -> None:
    hero.sheet = replace(hero.sheet, wounds=wounds, fatigue=fatigue)
    world.hero_shifts.append(HeroShift(world.day, kind, hero.id, wounds, fatigue))
