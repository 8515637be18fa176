"""campaign rules"""

from pathlib import Path

import click

from campaign.app.campaigns import campaign_if_any
from campaign.base.i18n import N_, _
from campaign.house_rules import actions
from campaign.house_rules.explanations import in_ascii, rules_toml
from campaign.house_rules.show import (
    find_parts,
    parts_in_use,
    preset_list,
    presets_used,
    reference,
    rulebook_json,
    rules_change,
    rules_change_json,
)
from campaign.terminal import streams
from campaign.terminal.command import PATH, Invocation, Reply, argument, command, option
from campaign.terminal.mangled import came_from_powershell
from campaign.terminal.output import Line, hint

_PART = N_("PART")
_PRESET = N_("PRESET")


@command("rules show")
@argument("part", metavar=f"[{_PART}]", required=False)
def show(app: Invocation, part: str | None) -> Reply:
    """The table's reference, with this campaign's changes marked.

    PART is types, ranged, qualities, conditions, battle, heroes, effects, manoeuvres, archetypes,
    words, settings or war; without it, all that are in use are shown. Outside a campaign, these are
    the default rules.

    campaign rules show types
    """
    book = actions.get_rulebook(campaign_if_any(app.file))
    parts = find_parts(part) if part else parts_in_use(book.rules)
    return Reply(rulebook_json(book), reference(book, parts))


@command("rules set", changes=True, signed_arguments=True)
@argument("words", metavar="KEY VALUE...", nargs=-1, required=True)
def set_(app: Invocation, words: tuple[str, ...]) -> Reply:
    """Change a rule, or add a type, training, quality or condition.

    KEY is as in the rules file, with dots; "campaign rules show" lists them. A new id adds an
    entry. The VALUE "none" removes an entry or a cost, and "default" puts a key back ("all
    default": every key). Several pairs make one change.

    campaign rules set tokens 5
    campaign rules set types.heavy-cavalry.cost 1.5
    campaign rules set "types.War Elephant.value" 20
    campaign rules set qualities.fabled.missions 25 qualities.fabled.percent 150
    campaign rules set tokens default
    """
    context = click.get_current_context()
    if mistyped := [word for word in words if word.startswith("--")]:
        raise click.NoSuchOption(mistyped[0], possibilities=["--dry-run", "--json"], ctx=context)
    if len(words) % 2:
        raise click.UsageError(
            _("Give a value after each key. A value with spaces goes between quotes."), context
        )
    change = actions.set_rules(app.campaign, list(zip(words[::2], words[1::2], strict=True)))
    return Reply(rules_change_json(change), rules_change(change))


@command("rules use", changes=True)
@argument("names", metavar=f"[{_PRESET}]...", nargs=-1)
def use(app: Invocation, names: tuple[str, ...]) -> Reply:
    """Play by a preset: the Adventure Edition, epic battles or wages.

    A preset goes on top of the campaign's rules, so several can hold together, and your own types
    and words stay. Past and open battles keep the rules that they began with. With no PRESET, they
    are listed.

    campaign rules use
    campaign rules use swade
    campaign rules use epic --dry-run
    """
    if not names:
        presets = actions.list_presets(campaign_if_any(app.file))
        return Reply([vars(it) for it in presets], preset_list(presets))
    change = actions.use_presets(app.campaign, names)
    return Reply(rules_change_json(change), presets_used(change))


@command("rules export")
@argument("path", metavar="[FILE]", type=PATH, required=False)
@option("--overwrite", is_flag=True, help=N_("Write over a file whose rules were never loaded."))
def export(app: Invocation, path: Path | None, overwrite: bool) -> Reply:
    """Write the rules to a commented file, to edit or to share.

    With no FILE, they are printed.

    campaign rules export rules.toml
    """
    campaign = campaign_if_any(app.file)
    if not path:
        text = rules_toml(actions.get_rulebook(campaign).rules)
        # PowerShell reads what it captures in the console's old code page, which spoils accents.
        captured = streams.output_is_captured() and came_from_powershell("export")
        printed = in_ascii(text) if captured else text
        return Reply({"file": None, "toml": text}, [Line(printed.rstrip(), wrap=False)])
    actions.export_rules(campaign, path, overwrite)
    next_step = "campaign rules load" if campaign else "campaign init --rules"
    return Reply(
        {"file": path.absolute()},
        [
            Line(_("The rules are in {path}", path=path.absolute()), wrap=False),
            *hint(_("Edit them in any text editor, then:"), f'{next_step} "{path}"'),
        ],
    )


@command("rules load", changes=True)
@argument("path", metavar="FILE", type=PATH)
def load(app: Invocation, path: Path) -> Reply:
    """Take house rules from a TOML file, whole or partial.

    A file with the line "whole = true", as "campaign rules export" writes, replaces all the rules:
    an entry that it lacks is removed. Any other file changes only the keys that it names. Past and
    open battles keep the rules that they began with.

    campaign rules export rules.toml
    campaign rules load rules.toml --dry-run
    """
    change = actions.load_rules(app.campaign, path)
    return Reply(rules_change_json(change), rules_change(change))
