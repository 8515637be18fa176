from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.base.errors import Refusal
from campaign.rules.battle import combat, engine, leading, moves
from campaign.rules.battle.aftermath import reckon, spread_by_risk
from campaign.rules.battle.phases import in_rolling_order
from campaign.rules.battle.rolls import asked
from campaign.rules.dice import damage_at_least
from campaign.rules.odds.rolls import damage_chances
from tests.support.field import Field, allied, army, character, force
from tests.support.house_rules import preset, rules_with

EPIC = preset("epic")
PACE = rules_with("leading.enabled false", on=EPIC)
TROOPS = (
    "300 heavy cavalry veteran, 600 medium infantry, 400 light infantry archer, "
    "1 siege engine, 10 light cavalry"
)
CAVALRY, INFANTRY, ARCHERS, ENGINE, FEW = range(5)


def players(name, *heroes):
    return army(name, TROOPS, [character(it) for it in heroes], player=True)


def battle(attacker=None, defender=None):
    return Field(attacker or players("Red", "Iara", "Bento"), defender or players("Blue"), EPIC)


def lead(field, name, manoeuvre=None, troop=None):
    who = field.who(name)
    return field.do(moves.Lead(who.side, who.hero, manoeuvre, troop))


def plans(field, side):
    own = field.state.side(side)
    plans = in_rolling_order(own.plans)
    return [(it.hero, it.manoeuvre, own.force.troops.index(it.troop)) for it in plans]


def test_the_pace_limits_a_roll_and_a_lead_and_puts_off_morale():
    field = Field(10, 10, PACE).roll(41, 2)
    assert (field.tokens, field.awaited.round, field.modifiers()) == ((10, 8), 2, [("tokens", 1)])
    assert field.roll(3, 2).awaited.round == 3
    assert field.roll(41, 2).modifiers() == [("tokens-lost", -2)]
    field.roll(2, *[1] * 5)
    assert reckon(field.state).defender.share == Fraction(1, 4)


def test_no_benny_is_offered_for_a_roll_that_already_takes_the_most():
    assert engine.offered_bennies(Field(10, 10, PACE).roll(9).state) == ()


@pytest.mark.parametrize(
    ("quality", "die", "modifier"),
    [("irregular", "d4", -2), ("novice", "d4", -1), ("average", "d6", 0), ("elite", "d12", 0)],
)
def test_the_leader_rolls_the_units_die_with_his_own_wounds_and_fatigue(quality, die, modifier):
    hurt = character("Iara", fighting="d12+3", rank="legendary", wounds=1, fatigue=2)
    field = battle(army("Red", f"100 heavy cavalry {quality}", [hurt], player=True))
    awaited = lead(field, "Iara", "charge", 0).awaited
    assert (awaited.roll, str(awaited.dice), awaited.modifier) == ("manoeuvre", die, modifier - 3)


@pytest.mark.parametrize(
    ("manoeuvre", "troop", "affects", "amounts"),
    [
        ("charge", CAVALRY, "battle", [0, 2, 3]),
        ("hold", INFANTRY, "enemy_battle", [0, -1, -2]),
        ("volley", ARCHERS, "battle", [0, 1, 2]),
        ("bombard", ENGINE, "battle", [0, 1, 2]),
        ("harry", ARCHERS, "enemy_morale", [0, -1, -2]),
        ("rally", CAVALRY, "morale", [0, 1, 2]),
    ],
)
def test_what_each_manoeuvre_gives(manoeuvre, troop, affects, amounts):
    fields = [lead(battle(), "Iara", manoeuvre, troop).roll(dice) for dice in (3, 5, 13)]
    assert [it.state.attacker.earned(affects) for it in fields] == amounts
    assert {(it.awaited.roll, it.awaited.fighter.name) for it in fields} == {("hero", "Bento")}


def test_a_countered_manoeuvre_is_rolled_at_minus_two_and_help_stops_at_four():
    field = lead(lead(battle(), "Iara", "charge", CAVALRY), "attacker", "volley", ARCHERS)
    assert lead(field, "defender", "hold", INFANTRY).modifiers("Iara") == [("countered", -2)]
    assert (field.modifiers("attacker"), field.modifiers("defender")) == ([], [("countered", -2)])
    field.roll(9, 11, 7, 13)
    helps = [("volley", 2), ("charge", 3), ("Bento", 2), ("hold", -1), ("limit", -3)]
    assert field.modifiers() == helps


@pytest.mark.parametrize(
    ("name", "manoeuvre", "troop", "reason"),
    [
        ("Bento", "charge", INFANTRY, "Choose from Hold the line or Rally"),
        ("Bento", "rally", CAVALRY, "Iara already leads"),
        ("Green chief", "hold", INFANTRY, "only the units of Green"),
    ],
)
def test_orders_that_cannot_be_obeyed(name, manoeuvre, troop, reason):
    field = battle(allied(players("Red", "Iara", "Bento"), army("Green", "50 light cavalry")))
    lead(field, "Iara", "charge", CAVALRY)
    offered = leading.choices(field.state, "attacker", field.who(name).hero)
    assert (troop, manoeuvre) not in [(it.troop, it.manoeuvre) for it in offered]
    with pytest.raises(Refusal, match=reason):
        lead(field, name, manoeuvre, troop)


def test_a_unit_rests_for_one_round_and_an_order_lasts_for_one():
    field = lead(battle(players("Red")), "attacker", "charge", CAVALRY).roll(2, 2, 2)
    assert plans(field, "attacker") == []
    with pytest.raises(Refusal, match="resting"):
        lead(field, "attacker", "rally", CAVALRY)
    lead(field.roll(2, 2), "attacker", "charge", CAVALRY)


def test_without_the_preset_nobody_manoeuvres():
    with pytest.raises(Refusal, match="--rules epic"):
        Field().do(moves.Lead("attacker", None, "rally", 0))


def test_the_tool_announces_first_and_does_not_change_its_mind_when_answered():
    field = battle(army("Red", TROOPS, [character("Orc")]))
    announced = [(None, "charge", CAVALRY), (0, "hold", INFANTRY)]
    assert (plans(field, "attacker"), plans(field, "defender")) == (announced, [])
    choices = leading.choices(field.state, "defender", None)
    assert {it.manoeuvre for it in choices if it.counters} == {"hold", "volley"}
    assert {it.manoeuvre for it in choices if it.hindered.countered} == {"charge", "volley"}
    assert plans(lead(field, "defender", "hold", INFANTRY), "attacker") == announced
    assert plans(lead(field, "Orc"), "attacker") == announced[:1]
    assert plans(lead(field, "Orc", "rally", CAVALRY), "attacker")[1] == (0, "rally", CAVALRY)


def test_the_tool_turns_to_morale_once_a_side_is_shaken():
    troops = "500 light infantry"
    field = battle(army("Red", troops), army("Blue", troops)).do(moves.ChangeTokens("defender", -3))
    assert plans(field, "attacker") == [(None, "harry", 0)]
    assert plans(field, "defender") == [(None, "rally", 0)]


def test_a_choice_gives_its_chances():
    choices = leading.choices(battle().state, "attacker", 0)
    charge = next(it for it in choices if it.manoeuvre == "charge")
    assert (str(charge.die), charge.success) == ("d10", pytest.approx(0.85))


def test_an_order_given_while_others_roll_makes_the_same_battle():
    early = lead(lead(battle(), "Iara", "charge", CAVALRY), "Bento", "volley", ARCHERS).roll(5, 9)
    late = lead(battle(), "Bento", "volley", ARCHERS).roll(9)
    lead(late, "Iara", "charge", CAVALRY).roll(5)
    assert (late.events, late.awaited) == (early.events, early.awaited)
    with pytest.raises(Refusal, match="between rounds"):
        lead(late, "Iara", "rally", INFANTRY)


def test_a_late_order_does_not_counter_a_roll_already_made():
    field = lead(battle(), "Iara", "charge", CAVALRY).roll(5)
    assert not any(it.counters for it in leading.choices(field.state, "defender", None))
    lead(field, "defender", "hold", INFANTRY).roll(5).benny(9, "Iara")
    charge = field.events[1]
    assert (charge.countered, charge.check.total) == (False, 9)


def test_a_plan_that_has_countered_a_roll_cannot_be_dropped():
    field = battle(players("Red", "Iara"))
    lead(lead(field, "Iara", "charge", CAVALRY), "defender", "hold", INFANTRY).roll(5)
    with pytest.raises(Refusal, match="roll that Iara has already made"):
        lead(field, "defender", "charge", CAVALRY)


def test_losses_fall_on_those_who_took_the_risk():
    equal = "100 light cavalry, 100 light infantry, 100 medium infantry"
    field = battle(
        army("Red", equal, [character("Iara")], player=True), army("Blue", equal, player=True)
    )
    lead(lead(field, "attacker", "charge", 0), "Iara", "hold", 1).roll(2, 5, 2, 41)
    field.do(moves.Retreat("attacker")).roll(1, 1)
    units = reckon(field.state).attacker.units
    assert [(it.manoeuvres, it.risk) for it in units] == [
        (("charge",), 2),
        (("hold",), 0.5),
        ((), 0),
    ]
    assert [it.lost for it in units] == [16, 8, 6]


@given(st.lists(st.tuples(st.integers(1, 500), st.integers(0, 12)), min_size=1), st.data())
def test_spreading_by_risk_keeps_the_total_and_no_unit_loses_more_than_it_has(units, data):
    like = force(1).troops[0]
    troops = [replace(like, soldiers=size, seniority=at) for at, (size, _) in enumerate(units)]
    total = data.draw(st.integers(0, sum(it.soldiers for it in troops)))
    losses = spread_by_risk(total, troops, [Decimal(risk) / 2 for _size, risk in units])
    assert sum(losses) == total
    assert all(0 <= lost <= it.soldiers for lost, it in zip(losses, troops, strict=True))


def test_a_small_unit_is_led_at_minus_two_and_engines_are_never_small():
    field = lead(lead(battle(), "Iara", "charge", FEW), "Bento", "bombard", ENGINE)
    assert (field.modifiers("Iara"), field.modifiers("Bento")) == ([("small", -2)], [])
    stricter = Field(
        players("Red", "Iara"),
        players("Blue"),
        rules_with("leading.least_power_percent 10", on=EPIC),
    )
    with pytest.raises(Refusal, match="too small"):
        lead(stricter, "Iara", "charge", FEW)


def test_the_second_to_order_a_manoeuvre_rolls_at_minus_three_whoever_rolls_first():
    field = lead(lead(battle(), "Bento", "hold", INFANTRY), "Iara", "hold", ARCHERS)
    assert (field.modifiers("Bento"), field.modifiers("Iara")) == ([], [("repeated", -3)])
    offered = leading.choices(field.state, "attacker", field.who("Bento").hero)
    assert {it.modifier for it in offered if it.manoeuvre == "hold"} == {0}
    assert lead(field, "Bento", "hold", INFANTRY).modifiers("Bento") == []
    assert lead(field, "Bento", "rally", INFANTRY).modifiers("Iara") == []


def test_a_commander_who_is_two_leaders_short_leads_two_units():
    field = lead(lead(battle(), "defender", "charge", CAVALRY), "defender", "volley", ARCHERS)
    assert {it[1] for it in plans(field, "defender")} == {"charge", "volley"}
    assert field.awaited.plan.manoeuvre == "volley"  # The dice go to the order just given.
    field.roll(9)
    lead(field, "defender", "bombard", ENGINE).roll(5)  # In place of the one not yet rolled.
    assert field.state.defender.earned("battle") == 3
    with pytest.raises(Refusal, match="between rounds"):
        lead(field, "defender", "hold", INFANTRY)
    one_short = battle(players("Red", "Iara"))
    lead(lead(one_short, "defender", "charge", CAVALRY), "defender", "volley", ARCHERS)
    assert plans(one_short, "defender") == [(None, "volley", ARCHERS)]


def test_the_tools_two_manoeuvres_for_one_commander_have_dice_of_their_own():
    state = battle(defender=army("Blue", "300 light cavalry, 300 light infantry")).state
    first, second = (asked(state, it) for it in state.turns if it.plan)
    assert first.dice == second.dice
    assert any(
        engine.seeded_dice(state, first, seed) != engine.seeded_dice(state, second, seed)
        for seed in range(3)
    )


def helped(*rolls):
    """Five points to Battle and two to morale, in a round in which nobody rolls morale."""
    field = lead(lead(battle(), "Iara", "charge", CAVALRY), "Bento", "volley", ARCHERS)
    return lead(field, "attacker", "rally", INFANTRY).roll(9, 9, 9, *rolls)


def test_each_point_past_the_limit_or_for_no_roll_saves_five_percent():
    field = helped(2, 9)
    (unused,) = (it for it in field.events if it.kind == "points-unused")
    assert (unused.side, unused.points, unused.saved) == ("attacker", 3, 15)
    field.do(moves.Retreat("attacker")).roll(1, 1, 1)
    assert reckon(field.state).attacker.share == Fraction(2, 10) / 2 * Fraction(85, 100)


def test_unused_points_save_half_at_most_and_a_roll_that_is_made_uses_its_points():
    assert [combat.percent_saved(EPIC, it) for it in (9, 10, 11)] == [45, 50, 50]
    shaken = battle().do(moves.ChangeTokens("attacker", -3))
    lead(shaken, "attacker", "rally", INFANTRY).roll(9, 21, 21, 2, 9)
    assert (shaken.awaited.roll, shaken.state.attacker.points_unused) == ("morale", 0)


@pytest.mark.parametrize(("percent", "is_offered"), [(5, True), (0, False)])
def test_a_benny_is_offered_past_the_limit_only_if_the_points_save_soldiers(percent, is_offered):
    rules = rules_with(f"leading.saved_per_point {percent}", on=EPIC)
    field = Field(players("Red", "Iara", "Bento"), players("Blue"), rules)
    lead(lead(field, "Iara", "charge", CAVALRY), "Bento", "volley", ARCHERS).roll(9, 5)
    assert bool(engine.offered_bennies(field.state)) == is_offered
    needless = lead(Field(players("Red"), players("Blue"), rules), "attacker", "rally", INFANTRY)
    assert bool(engine.offered_bennies(needless.roll(2).state)) == is_offered


@pytest.mark.parametrize(
    ("sheet", "fights"),
    [
        ({"fighting": "d12", "rank": "heroic", "toughness": 10}, True),
        ({"fighting": "d12", "rank": "heroic", "toughness": 10, "wounds": 2}, False),
        ({"fighting": "d6"}, False),
    ],
)
def test_the_tool_has_a_champion_fight_in_person_unless_badly_hurt(sheet, fights):
    field = battle(army("Red", TROOPS, [character("Orc", **sheet)]))
    assert (0 not in [hero for hero, *_plan in plans(field, "attacker")]) == fights


def test_the_chance_of_damage_is_that_of_the_odds():
    exact = damage_chances(3, 6)
    assert damage_at_least(3, 6, 14) == pytest.approx(sum(exact[14:]))
