"""Frozen records to JSON text and back."""

from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")


def encode(record: object) -> str:
    return _adapter(type(record)).dump_json(record).decode()  # type: ignore[arg-type]


def decode(kind: type[T], text: str) -> T:
    record: T = _adapter(kind).validate_json(text)  # type: ignore[arg-type]
    return record


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
