"""How an immutable value is declared."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def immutable(*, kw_only: bool = False) -> Callable[[type[T]], type[T]]:
    """A dataclass that mypy holds to be frozen.

    Python compiles each method of a dataclass at every start, and a command loads over a hundred
    dataclasses. So `__init__` is compiled at its first call, and the other methods are shared.
    """

    def declare(cls: type[T]) -> type[T]:
        cls.__doc__ = cls.__doc__ or cls.__name__  # Or Python would build one, from the signature.
        made: Any = dataclass(kw_only=kw_only, init=False, eq=False, repr=False)(cls)
        names = [it.name for it in fields(made) if it.compare]
        key = attrgetter(*names) if names else type

        def first_init(self: T, /, *args: object, **kwargs: object) -> None:
            # A subclass has the same fields, so its `__init__` is the one that this class needs.
            subclass: Any = type(cls.__name__, (cls,), {"__doc__": cls.__doc__})
            made.__init__ = dataclass(subclass, eq=False, repr=False).__init__
            made.__init__(self, *args, **kwargs)

        made.__init__ = first_init
        made.__eq__ = lambda self, other: type(self) is type(other) and key(self) == key(other)
        made.__hash__ = lambda self: hash(key(self))
        made.__repr__ = _shown
        return cls

    return declare


if TYPE_CHECKING:
    from dataclasses import replace as replace  # mypy checks the changes only under this name.
else:

    def replace(value: T, /, **changes: object) -> T:
        """As that of dataclasses, but several times quicker. The engine calls it at every roll.

        It copies every attribute, so it is not for a class that has a `cached_property`.
        """
        copy = object.__new__(type(value))
        values = copy.__dict__ = value.__dict__ | changes
        assert len(values) == len(value.__dataclass_fields__), "an attribute is no field"
        return copy


def _shown(self: Any) -> str:
    values = ", ".join(f"{it.name}={getattr(self, it.name)!r}" for it in fields(self))
    return f"{type(self).__name__}({values})"
