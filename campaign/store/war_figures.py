"""The war's running figures, read before and after an undo to tell what it changed."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from campaign.records.history import Figure, FigureShift
from campaign.store.file import driver
from campaign.store.transaction import Reading
from campaign.store.war.clock import date_label

Figures = dict[tuple[str, int], tuple[str, Figure]]
"""By kind and by the id of what it is about: that one's name, and the figure."""

_TOUCHED = (
    "army_id IN (SELECT id FROM step_subject CROSS JOIN army USING (uid) "
    "WHERE step_id BETWEEN :first AND :last)"
)
_AWAY = (
    "SELECT unit.id, name, sum(away) FROM unit CROSS JOIN casualty ON unit.id = unit_id "
    f"WHERE {_TOUCHED} AND away > 0 AND {{}} (captor_id IS NULL AND due IS NOT NULL) "
    "GROUP BY unit.id"
)
_OF_A_PURSE = "SELECT army.id, name, {} FROM purse JOIN army ON army.id = purse.army_id"
_BALANCE = (
    "SELECT coalesce(sum(amount), 0) FROM ledger_entry WHERE army_id = army.id AND struck = 0"
)
_QUERIES = {
    "purse": _OF_A_PURSE.format(f"({_BALANCE})"),
    "income": _OF_A_PURSE.format("income") + " WHERE income != 0",
    "wounded": _AWAY.format(""),
    "prisoners": _AWAY.format("NOT"),
    "siege": "SELECT id, place, state FROM siege",
    "walls": "SELECT id, place, walls FROM siege",
    "food": "SELECT id, place, food FROM siege",
}
_IN_HUNDREDTHS = ("purse", "income")


def war_figures(tx: Reading, steps: Sequence[int]) -> Figures:
    """Of the units, only those of the armies that these steps touched."""
    span = {"first": min(steps, default=0), "last": max(steps, default=0)}
    figures: Figures = {}
    if tx.today is not None:
        figures["today", 0] = "", date_label(tx, "", tx.today)
    for kind, query in _QUERIES.items():
        for row_id, name, value in driver(tx.session).execute(query, span):
            figures[kind, row_id] = name, Decimal(value) / 100 if kind in _IN_HUNDREDTHS else value
    return figures


def figure_shifts(before: Figures, after: Figures) -> Iterator[FigureShift]:
    """A siege that begins or is no more is told once, without its walls and its food."""
    for key, (name, _figure) in (before | after).items():
        old, new = (figures.get(key, (name, None))[1] for figures in (before, after))
        is_detail = key[0] in ("walls", "food") and (key in before) != (key in after)
        if old != new and not is_detail:
            yield FigureShift(kind=key[0], name=name, before=old, after=new)
