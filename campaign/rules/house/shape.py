"""Which keys the rules have and what each may hold, read off the models in ruleset.py."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from types import NoneType
from typing import Annotated, Any, Literal, get_args, get_origin

from campaign.rules.house import values
from campaign.rules.house.keys import Key
from campaign.rules.ruleset import Section, Words
from campaign.rules.traits import Trait


@dataclass(frozen=True)
class Table:
    """Fixed keys. The `clearable` ones may be "none"."""

    fields: dict[str, "Shape"]
    required: tuple[str, ...]
    clearable: tuple[str, ...] = ()


@dataclass(frozen=True)
class Catalogue:
    """Entries under ids of the GM's choosing."""

    entry: "Shape"


Shape = Table | Catalogue | values.Value

GLOSSARY = Catalogue(values.Text())
"""The one list whose keys are free text and not ids."""

WORDS = Table({"en": values.Text(), "pt-BR": values.Text()}, required=())


@cache
def table_of(model: type[Section]) -> Table:
    fields = model.model_fields
    return Table(
        {name: _shape(name, it.annotation, it.metadata) for name, it in fields.items()},
        required=tuple(name for name, it in fields.items() if it.is_required()),
        clearable=tuple(name for name, it in fields.items() if it.default is None),
    )


def fixed_keys(table: Table, within: Key = ()) -> Iterator[Key]:
    """Every key that is the same in all campaigns."""
    for name, shape in table.fields.items():
        yield (*within, name)
        if isinstance(shape, Table):
            yield from fixed_keys(shape, (*within, name))


def _shape(name: str, kind: Any, limits: list[Any]) -> Shape:
    inner = get_args(kind)
    if inner == (str, str):
        return GLOSSARY
    if NoneType in inner:
        return _shape(name, inner[0], limits)
    if get_origin(kind) is Annotated:
        return _shape(name, inner[0], inner[1].metadata)
    if get_origin(kind) is Literal:
        return values.Choice(inner)
    if get_origin(kind) is dict:
        entry, keys = _shape(name, inner[1], []), get_args(inner[0])
        return Table(dict.fromkeys(keys, entry), required=keys) if keys else Catalogue(entry)
    if get_origin(kind) is tuple:
        return values.Tags()
    if kind is int:
        unit = "d" if name.endswith("_die") else "%" if "percent" in name else ""
        return values.Whole(_limit(limits, "ge"), _limit(limits, "le"), unit)
    if kind is Decimal:
        return values.Amount(_limit(limits, "ge"), _limit(limits, "le"))
    plain: dict[type, Shape] = {
        bool: values.Flag(),
        str: values.Id(),
        Trait: values.Die(),
        Words: WORDS,
    }
    return plain.get(kind) or table_of(kind)


def _limit(limits: list[Any], name: str) -> int:
    return int(next(getattr(it, name) for it in limits if hasattr(it, name)))
