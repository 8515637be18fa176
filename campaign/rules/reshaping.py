"""What becomes of missions and training when bodies of soldiers are joined into one unit."""

from collections.abc import Iterable
from fractions import Fraction

from campaign.rules.power import round_half_up


def mean_missions(parts: Iterable[tuple[int, int]]) -> int:
    """The mean count of (soldiers, missions) pairs, weighted by soldiers and rounded half up.

    Where there is not one soldier, the first part keeps its count.
    """
    bodies = list(parts)
    soldiers = sum(size for size, _missions in bodies)
    if not soldiers:
        return bodies[0][1]
    return round_half_up(Fraction(sum(size * missions for size, missions in bodies), soldiers))


def mostly_trained(parts: Iterable[tuple[int, bool]]) -> bool:
    """Whether at least half the soldiers of (soldiers, trained) pairs are trained.

    Where there is not one soldier, the first part keeps its training.
    """
    bodies = list(parts)
    soldiers = sum(size for size, _trained in bodies)
    if not soldiers:
        return bodies[0][1]
    return 2 * sum(size for size, trained in bodies if trained) >= soldiers
