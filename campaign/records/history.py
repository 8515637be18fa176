"""The campaign's steps, as `log`, `undo` and `redo` tell them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any


@dataclass(frozen=True, kw_only=True)
class StepRecord:
    number: int
    at: datetime
    action: str
    details: dict[str, Any]
    undone: bool
