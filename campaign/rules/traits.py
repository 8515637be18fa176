"""A trait as people write it: `d8`, `d10+1`."""

import re
from dataclasses import dataclass
from typing import Any, Self

from pydantic_core import CoreSchema, core_schema

from campaign.counts import MAX_MODIFIER
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.text import excerpt

_TRAIT = re.compile(r"(?:1?d)?(4|6|8|10|12)([+-][0-9]{1,2})?")


@dataclass(frozen=True)
class Trait:
    sides: int
    bonus: int = 0

    @classmethod
    def parse(cls, text: str) -> Self:
        found = _TRAIT.fullmatch("".join(text.lower().replace("−", "-").split()))
        if not found or abs(int(found[2] or 0)) > MAX_MODIFIER:
            raise Refusal(
                _(
                    '"{text}" is not a trait. Give d4, d6, d8, d10 or d12, with a bonus or '
                    "penalty of up to {limit} if it has one: d8+2.",
                    text=excerpt(text),
                    limit=MAX_MODIFIER,
                )
            )
        return cls(int(found[1]), int(found[2] or 0))

    @property
    def worth(self) -> int:
        """Orders traits: a step of the die is worth about as much as +1."""
        return self.sides // 2 + self.bonus

    def __str__(self) -> str:
        return f"d{self.sides}{self.bonus:+}" if self.bonus else f"d{self.sides}"

    @classmethod
    def __get_pydantic_core_schema__(cls, *_unused: Any) -> CoreSchema:
        """Rules files and saved battles hold a trait as its text."""

        def validate(value: object) -> Trait:
            try:
                return cls.parse(str(value))
            except Refusal as refusal:
                raise ValueError(refusal.message) from refusal

        return core_schema.no_info_plain_validator_function(
            validate, serialization=core_schema.to_string_ser_schema(when_used="always")
        )
