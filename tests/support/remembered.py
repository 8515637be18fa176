"""Set-up that is done once, and copied to each later test that asks for it."""

from copy import deepcopy
from functools import wraps
from pathlib import Path


def remembered(fill):
    """For set-up that only writes in the test's folder, and gives plain data or nothing.

    It runs again whenever the folder begins with other contents.
    """
    outcomes = {}

    @wraps(fill)
    def once(*args, **kwargs):
        before = _files()
        if before not in outcomes:
            result = fill(*args, **kwargs)
            outcomes[before] = deepcopy(result), _files() - before
            return result
        result, written = outcomes[before]
        for path, content in written:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        return deepcopy(result)

    return once


def _files():
    return frozenset((it, it.read_bytes()) for it in Path().rglob("*") if it.is_file())
