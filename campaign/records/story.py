"""Notes and chapters."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class NoteRecord:
    number: int
    step: int
    """The step in which it was first written."""
    text: str
    date: str
    day: int | None
    when: str
    """The date as it is printed."""
    secret: bool
    about: dict[int, str]
    """The names of its armies, by id. With none, it is for everyone."""
    is_reminder: bool
    """Its day has yet to come."""


@dataclass(frozen=True, kw_only=True)
class ChapterRecord:
    """All that happened after the step `opened`, up to the step `closed`."""

    number: int
    title: str
    opened: int
    closed: int | None
    """None for the chapter that is being played."""
    day: int | None = None
    when: str = ""
    """The day on which it was closed, as a number and as it is printed."""

    def holds(self, step: int) -> bool:
        return self.opened < step and (self.closed is None or step <= self.closed)
