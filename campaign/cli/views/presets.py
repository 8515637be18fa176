"""The presets, and what using one did."""

from collections.abc import Iterable, Iterator

from campaign.cli.terminal import Block, Grid, hint
from campaign.cli.views.rules_change import rules_change
from campaign.i18n import _, listed
from campaign.records.house_rules import Preset, RulesChange
from campaign.wording.settings import value_text


def preset_list(presets: Iterable[Preset]) -> Iterator[Block]:
    yield Grid(
        [_("Preset"), _("In use"), _("What it does")],
        [(it.name, value_text(True) if it.in_use else "", it.summary) for it in presets],
    )
    yield ""
    yield from hint(_("To use one in every battle from now on:"), "campaign rules use swade")
    yield from hint(_("For one battle only, add to its set-up:"), "--rules epic")


def presets_used(change: RulesChange) -> Iterator[Block]:
    yield from (f"{it.name}: {it.summary}" for it in change.presets)
    yield from rules_change(change)
    rules = change.after
    untagged = {key: str(it.name) for key, it in rules.types.items() if not it.tags}
    if untagged and rules.leading.enabled and not change.before.leading.enabled:
        yield from hint(
            _(
                "These types have no tags, so few manoeuvres suit them: {types}. To give one a "
                "tag:",
                types=listed(untagged.values()),
            ),
            f"campaign rules set types.{next(iter(untagged))}.tags cavalry",
        )
    if change.differences:
        yield from hint(_("To see the tables now in use:"), "campaign rules show")
