"""Which row each exported stamp now belongs to.

Mostly the row that holds it. But a copied row repeats a stamp, a row typed over keeps one that is
not its own, and sorting the visible columns alone leaves every stamp behind.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from campaign.records.sheets import SheetRow, Stamp, Values, brief
from campaign.text import fold

_FIGURES = ("type", "ranged", "soldiers", "missions", "rank", "fighting")


def name_key(kind: str, army: str, name: str) -> str:
    return f"{kind}/{fold(army)}/{fold(name)}"


def claim_stamps(
    rows: Sequence[SheetRow],
    stamps: Sequence[Stamp],
    expected: Mapping[str, Values],
    is_taken: Callable[[SheetRow], bool],
) -> dict[SheetRow, Stamp]:
    """`expected` is each uid's row as last seen. A row that `is_taken` is known to be another's."""
    pool = {stamp.uid: stamp for stamp in stamps}
    keys = {
        uid: name_key(it.kind, expected[uid]["army_name"], expected[uid]["name"])
        for uid, it in pool.items()
    }
    claimed: dict[SheetRow, Stamp] = {}
    for row in rows:
        own = row.stamp
        if own and own.uid in pool and keys[own.uid] == name_key(row.kind, row.army, row.name):
            claimed[row] = pool.pop(own.uid)
    rest = [row for row in rows if row not in claimed and not is_taken(row)] if pool else []
    pairs = _candidates(rest, pool, keys, expected)
    for _score, row, uid in sorted(pairs, key=lambda pair: -pair[0]):
        if row not in claimed and uid in pool:
            claimed[row] = pool.pop(uid)
    return claimed


def _candidates(
    rows: Sequence[SheetRow],
    pool: Mapping[str, Stamp],
    keys: Mapping[str, str],
    expected: Mapping[str, Values],
) -> Iterator[tuple[float, SheetRow, str]]:
    by_name = {keys[uid]: uid for uid in pool}
    by_figures = defaultdict(list)
    for uid, stamp in pool.items():
        by_figures[stamp.kind, *map(expected[uid].get, _FIGURES)].append(uid)
    for row in rows:
        named = by_name.get(name_key(row.kind, row.army, row.name))
        own = row.stamp.uid if row.stamp and row.stamp.uid in pool else None
        if own and _is_typed_over(row, expected[own]):
            own = None
        twins = by_figures[row.kind, *map(row.values.get, _FIGURES)]
        twin = twins[0] if len(twins) == 1 and row.stamp and row.kind != "army" else None
        for uid in filter(None, (own, named, twin)):
            last = expected[uid]
            alike = sum(brief(field, it) == last.get(field) for field, it in row.values.items())
            yield alike + 1.5 * (fold(row.name) == fold(last["name"])), row, uid


def _is_typed_over(row: SheetRow, last: Values) -> bool:
    figures = (row.values.get(it) != last.get(it) for it in ("type", "soldiers", "missions"))
    return row.kind == "unit" and fold(row.name) != fold(last["name"]) and all(figures)
