"""Battles whose chances were worked out apart from the program: attacker, defender, draw."""

from tests.support.field import character, force

D8 = {"battle": "d8", "spirit": "d8"}
VETERAN = character(rank="veteran", fighting="d10", toughness=8)

KNOWN_ANSWERS = [
    (force(10), force(10), (0.484944, 0.484944, 0.030112)),
    (force(10), force(7), (0.687710, 0.311103, 0.001187)),
    (
        force(10, **D8),
        force(7, ["terrain-major", "fortified"], **D8),
        (0.318336, 0.680791, 0.000873),
    ),
    (force(7, heroes=[VETERAN], **D8), force(10, **D8), (0.370334, 0.628051, 0.001615)),
]

ADVENTURE_ANSWERS = [
    (force(10), force(10), (0.493843, 0.493843, 0.012315)),
    (force(10), force(7), (0.741858, 0.257526, 0.000616)),
    (
        force(10, **D8),
        force(7, ["plan=+3", "oath=morale+2"], **D8),
        (0.341916, 0.657313, 0.000771),
    ),
    (
        force(7, heroes=[character(fighting="d10")], **D8),
        force(10, **D8),
        (0.343754, 0.655210, 0.001036),
    ),
]
"""Under the swade preset."""
