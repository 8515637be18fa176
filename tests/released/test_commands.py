"""A command line that a release accepted is accepted by every later one."""

import pytest

from tests.support import released


@pytest.mark.parametrize("release", released.RELEASES, ids=lambda it: it.name)
def test_every_released_command_argument_and_option_is_still_there(release):
    now = released.command_line()
    broken = [
        f"{name}: {fault}"
        for name, then in released.load(release / "commands.json").items()
        for fault in (faults(now[name], then) if name in now else ["is gone"])
    ]
    assert not broken


def faults(now, then):
    """Arguments are matched by place, since nobody types their names."""
    before, after = (it["options"] | dict(enumerate(it["arguments"], 1)) for it in (then, now))
    for key, old in before.items():
        if key not in after:
            yield f"{key} is gone"
            continue
        new = after[key]
        if isinstance(key, str) and not set(old["names"]) <= set(new["names"]):
            yield f"{key} is no longer the same option as {old['names']}"
        if new["required"] and not old["required"]:
            yield f"{key} has become required"
        if new["values"] not in (old["values"], -1) or new.get("flag") != old.get("flag"):
            yield f"{key} takes another number of values"
        if old.get("repeats") and not new["repeats"]:
            yield f"{key} can no longer be repeated"
        if new["choices"] and not (old["choices"] and set(old["choices"]) <= set(new["choices"])):
            yield f"{key} has fewer choices"
    yield from (
        f"{key} is new and required" for key in after.keys() - before if after[key]["required"]
    )
