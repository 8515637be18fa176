"""Putting each formula's result into a saved workbook, which openpyxl cannot do.

Previews in mail and on phones do not calculate, and would show those cells empty.
"""

import io
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

Result = str | int | Decimal

_FORMULA_CELL = re.compile(r'<c r="([A-Z]+\d+)"([^>]*)>(<f>[^<]*</f>)<v ?/?>(?:</v>)?</c>')


def with_results(content: bytes, results: Sequence[Mapping[str, Result]], comment: bytes) -> bytes:
    """`results` has, for each sheet in order, the value of each formula by its cell."""
    by_part = {f"xl/worksheets/sheet{at}.xml": cells for at, cells in enumerate(results, 1)}
    patched = io.BytesIO()
    with ZipFile(io.BytesIO(content)) as source, ZipFile(patched, "w", ZIP_DEFLATED) as target:
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, _patch(part, by_part[name]) if by_part.get(name) else part)
        target.comment = comment
    return patched.getvalue()


def _patch(part: bytes, results: Mapping[str, Result]) -> bytes:
    def cell(found: re.Match[str]) -> str:
        place, style, formula = found.groups()
        result = results[place]
        if isinstance(result, str):
            return f'<c r="{place}"{style} t="str">{formula}<v>{escape(result)}</v></c>'
        return f'<c r="{place}"{style}>{formula}<v>{Decimal(result).normalize():f}</v></c>'

    text, count = _FORMULA_CELL.subn(cell, part.decode())
    if count != len(results):
        raise RuntimeError("openpyxl wrote its formulas in a form that is not expected")
    return text.encode()
