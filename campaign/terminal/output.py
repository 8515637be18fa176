"""Everything that reaches the terminal goes through here, where text stays text.

Views yield blocks: strings, `Line`s and `Grid`s. No block is ever read as markup, and control
characters are shown, not obeyed.
"""

import errno
import os
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from decimal import Decimal
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, TextIO

from campaign.base.files import NO_ROOM, readable
from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.base.language import figure, number
from campaign.base.text import printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.segment import Segment


Cell = str | int | Decimal | None

# Windows says "invalid argument" of a pipe that its reader has closed.
_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL)


@immutable()
class Line:
    """A paragraph, wrapped to the terminal unless it is to be copied: a command, a path."""

    text: str
    style: str = ""
    indent: int = 0
    wrap: bool = True


@immutable()
class Grid:
    """A table. Columns of numbers align right; a column with nothing in it is left out."""

    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    total: Sequence[Cell] | None = None
    indent: int = 0
    money_from: int | None = None
    """The first column of money. If any amount has cents, all show them, so that they line up."""


Block = str | Line | Grid


def heading(text: str) -> Line:
    return Line(text, "bold")


def hint(text: str, command: str) -> Iterator[Block]:
    """The next step: what it is for, then a command to copy."""
    yield text
    yield Line(command, "cyan", indent=2, wrap=False)


def show(blocks: Iterable[Block], stderr: bool = False) -> None:
    from rich.segment import Segments

    console = _console(stderr)
    segments: list[Segment] = []
    for block in blocks:
        if isinstance(block, Grid):
            segments += _grid(console, block)
        else:
            segments += _paragraphs(console, Line(block) if isinstance(block, str) else block)
    with _writing(stderr):
        console.print(Segments(segments), crop=False, end="")


def write(text: str, stderr: bool = False) -> None:
    """Text that is laid out already: help, or JSON."""
    with _writing(stderr) as stream:
        stream.write(_shown(text))
        stream.flush()


def ask(question: str) -> str:
    """One answer, asked on stderr. Raises EOFError if the input has ended."""
    write(f"{question}: ", stderr=True)
    return input().strip()


def clear() -> None:
    with _writing(stderr=False):
        _console(stderr=False).clear()


def error(message: str) -> None:
    _aside(_("Error: {message}").format(message=message), "red")


def warn(message: str) -> None:
    _aside(_("Warning: {message}", message=message), "yellow")


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


@contextmanager
def progress(label: str) -> Iterator[Callable[[str], None]]:
    """A spinner on stderr, if someone is watching. Call what it yields to change the label."""
    if not sys.stderr.isatty():
        yield lambda _label: None
        return
    from rich.text import Text

    with _console(stderr=True).status(Text(_shown(label))) as status:
        yield lambda new_label: status.update(Text(_shown(new_label)))


def _aside(message: str, style: str) -> None:
    # Unwrapped in a pipe, where a program may be looking for a name or a cell in it.
    show([Line(message, style, wrap=sys.stderr.isatty())], stderr=True)


@contextmanager
def _writing(stderr: bool) -> Iterator[TextIO]:
    """Ends the program if its output is lost. A lost warning is no reason to stop."""
    stream = sys.stderr if stderr else sys.stdout
    try:
        yield stream
    except OSError as fault:
        with suppress(OSError):  # Or Python would try again on its way out, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if stderr:
            return
        if fault.errno not in _CLOSED_PIPE:
            error(_output_lost(fault))
        raise SystemExit(1) from fault


def _output_lost(fault: OSError) -> str:
    return _(
        "The output could not be written ({reason}). Send it to another place. Any change that "
        "the command made is saved: see campaign log before you repeat it.",
        reason=_("the disk is full") if fault.errno in NO_ROOM else fault.strerror,
    )


def _console(stderr: bool) -> "Console":
    return _console_class()(stderr=stderr, markup=False, emoji=False, highlight=False)


@cache
def _console_class() -> "type[Console]":
    from rich.console import Console

    class Plain(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError(errno.EPIPE, "")

    return Plain


def _shown(text: str) -> str:
    return printable(readable(text))


def _paragraphs(console: "Console", line: Line) -> Iterator["Segment"]:
    from rich.segment import Segment

    style = console.get_style(line.style) if line.style else None
    for paragraph in _shown(line.text).split("\n"):
        margin = " " * line.indent
        pieces = [margin + paragraph]
        if line.wrap and len(pieces[0]) > console.width:
            pieces = textwrap.wrap(
                paragraph,
                console.width,
                initial_indent=margin,
                subsequent_indent=margin + "  " * bool(margin),
                break_long_words=False,
                break_on_hyphens=False,
            )
        for piece in pieces or [""]:
            yield Segment(piece.replace("\u00a0", " ").expandtabs(), style)
            yield Segment.line()


def prepare_grids() -> None:
    """Loads now what the first table would have to wait for."""
    import rich.table  # noqa: F401


def _grid(console: "Console", grid: Grid) -> Iterator["Segment"]:
    from rich.box import SIMPLE_HEAD
    from rich.segment import Segment
    from rich.table import Table
    from rich.text import Text

    rows = [*grid.rows, *([grid.total] if grid.total else [])]
    filled = [at for at in range(len(grid.headers)) if any(_cell(row[at]) for row in grid.rows)]
    table = Table(
        box=SIMPLE_HEAD if any(grid.headers) else None,
        show_header=any(grid.headers),
        show_edge=False,
        pad_edge=False,
        padding=(0, 0, 0, 1 if any(grid.headers) else 2),
    )
    for at in filled:
        numeric = any(isinstance(row[at], int | Decimal) for row in rows)
        justify = "right" if numeric else "left"
        header = Text(printable(grid.headers[at]))
        table.add_column(header, justify=justify, overflow="fold", no_wrap=numeric)  # type: ignore[arg-type]
    for row, cells in zip(rows, _with_money(rows, grid.money_from), strict=True):
        style = "bold" if row is grid.total else None
        table.add_row(*(Text(_cell(cells[at])) for at in filled), style=style)
    for line in console.render_lines(
        table, console.options.update_width(console.width - grid.indent), pad=False
    ):
        while line and not line[-1].text.strip():
            line.pop()
        if line:
            yield Segment(" " * grid.indent)
            yield from line[:-1]
            yield Segment(line[-1].text.rstrip(), line[-1].style)
        yield Segment.line()


def _with_money(rows: Sequence[Sequence[Cell]], first: int | None) -> Sequence[Sequence[Cell]]:
    if first is None:
        return rows
    cents = any(isinstance(it, Decimal) and it % 1 for row in rows for it in row[first:])

    def written(cell: Cell) -> Cell:
        return figure(cell, cents) if isinstance(cell, Decimal) else cell

    return [[*row[:first], *map(written, row[first:])] for row in rows]


def _cell(value: Cell) -> str:
    return number(value) if isinstance(value, int | Decimal) else _shown(value or "")


def section(title: str, lines: Sequence[str]) -> Iterator[Block]:
    if lines:
        yield ""
        yield heading(title)
        yield from (Line(line, indent=2) for line in lines)


def more(count: int, command: str) -> Iterator[Block]:
    if count > 0:
        yield Line(_("And {count} more: {command}", count=count, command=command), "dim", indent=2)


def real_date(moment: datetime) -> str:
    return moment.astimezone().strftime(_("%Y-%m-%d"))


def first_few(lines: Sequence[str], most: int) -> Iterator[Block]:
    yield from (Line(line, indent=2) for line in islice(lines, most))
    if len(lines) > most:
        yield Line(_("And {count} more; --json lists all.", count=len(lines) - most), indent=2)
