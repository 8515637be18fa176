"""campaign init"""

from collections.abc import Iterator
from pathlib import Path

from campaign.actions.campaigns import create_campaign
from campaign.cli.command import Invocation, Reply, argument, command
from campaign.cli.terminal import Block, Line, heading
from campaign.cli.views.roster import no_armies
from campaign.i18n import N_, _
from campaign.store.file import DEFAULT_NAME


@command(
    "init",
    help=N_(
        "Start a campaign in this folder.\n\n"
        "The whole campaign is one file, campaign.db. With no NAME, it takes the folder's."
    ),
    example=N_('campaign init "The War of Ashes"'),
    changes=True,
)
@argument("name", required=False)
def init(app: Invocation, name: str | None) -> Reply:
    path = app.file or Path(DEFAULT_NAME)
    default = path.absolute().parent.name if path.name == DEFAULT_NAME else path.stem
    stored = create_campaign(
        path, (default or path.stem) if name is None else name, None, app.dry_run
    )
    return Reply({"name": stored, "file": path.absolute()}, _created(stored, path))


def _created(name: str, path: Path) -> Iterator[Block]:
    yield heading(_("The campaign {name} begins.", name=name))
    yield Line(_("Its file is {path}", path=path.absolute()), wrap=False)
    yield ""
    yield from no_armies()
