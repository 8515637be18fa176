"""How an immutable value is declared."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def immutable(*, kw_only: bool = False) -> Callable[[type[T]], type[T]]:
    """A dataclass that mypy holds to be frozen.

    Python compiles each method of a dataclass at every start, and a command loads over a hundred
    dataclasses. Without `frozen` and a `repr` of its own, each takes half the time.
    """

    def declare(cls: type[T]) -> type[T]:
        cls.__doc__ = cls.__doc__ or cls.__name__  # Or Python would build one, from the signature.
        cls.__repr__ = _shown  # type: ignore[method-assign]
        return dataclass(kw_only=kw_only, unsafe_hash=True, repr=False)(cls)

    return declare


def _shown(self: Any) -> str:
    values = ", ".join(f"{it.name}={getattr(self, it.name)!r}" for it in fields(self))
    return f"{type(self).__name__}({values})"
