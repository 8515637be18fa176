"""campaign init"""

from collections.abc import Iterator
from pathlib import Path

from campaign.app.campaigns import create_campaign
from campaign.base.files import readable
from campaign.base.i18n import N_, _
from campaign.house_rules.actions import first_rules
from campaign.house_rules.show import difference_lines
from campaign.members.show import no_armies
from campaign.rules.house.bundled import differences
from campaign.rules.house.upgrade import standard_rules
from campaign.rules.ruleset import Rules
from campaign.store.database import DEFAULT_NAME
from campaign.terminal.command import Invocation, Reply, argument, command, option
from campaign.terminal.output import Block, Line, heading


@command("init", changes=True)
@argument("name", required=False)
@option(
    "--rules",
    "sources",
    multiple=True,
    metavar=N_("PRESET|FILE"),
    help=N_(
        "Begin with a preset (swade, epic, wages) or with the house rules in a file. Can be "
        "repeated."
    ),
)
def init(app: Invocation, name: str | None, sources: tuple[str, ...]) -> Reply:
    """Start a campaign in this folder.

    The whole campaign is one file, campaign.db. With no NAME, it takes the folder's.

    campaign init "The War of Ashes"
    """
    path = app.file or Path(DEFAULT_NAME)
    default = path.absolute().parent.name if path.name == DEFAULT_NAME else path.stem
    rules = first_rules(sources)
    stored = create_campaign(
        path, readable(default or path.stem) if name is None else name, rules, app.dry_run
    )
    return Reply({"name": stored, "file": path.absolute()}, _created(stored, path, rules))


def _created(name: str, path: Path, rules: Rules) -> Iterator[Block]:
    yield heading(_("The campaign {name} begins.", name=name))
    yield Line(_("Its file is {path}", path=path.absolute()), wrap=False)
    yield ""
    if house_rules := differences(standard_rules(rules), rules):
        yield heading(_("House rules"))
        yield from difference_lines(house_rules)
        yield ""
    yield from no_armies()
