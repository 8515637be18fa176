"""What each release left in tests/fixtures/released-N, and how to read it with no upgrade."""

import json
import shutil
import sqlite3
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import click

from campaign.app.root import root
from campaign.store.codec import as_json

FIXTURES = Path(__file__).parents[1] / "fixtures"
RELEASES = sorted(FIXTURES.glob("released-*"))
ANY = "<any>"
"""In a transcript, a value that is new in every run: a time, a fresh uid, a backup's name."""
HERE = "<folder>"
"""In a transcript, the folder in which the command ran."""
STORY = "a-campaign-from-nothing"
"""The transcript that stores what can be made with typed dice alone."""


def load(path):
    return json.loads(path.read_text("utf-8"))


def lay_out(release, campaign):
    """Copies a release's files to this folder, with one of its campaigns as campaign.db."""
    shutil.copytree(release / "files", Path.cwd(), dirs_exist_ok=True)
    if campaign:
        shutil.copytree(release / "campaigns" / campaign, Path.cwd(), dirs_exist_ok=True)


def without_folder(document):
    if isinstance(document, dict):
        return {key: without_folder(value) for key, value in document.items()}
    if isinstance(document, list):
        return [without_folder(value) for value in document]
    if isinstance(document, str) and document.startswith(str(Path.cwd())):
        return f"{HERE}/{Path(document).relative_to(Path.cwd()).as_posix()}"
    return document


def column(path, query):
    with closing(sqlite3.connect(f"{Path(path).resolve().as_uri()}?mode=ro", uri=True)) as file:
        return [value for (value,) in file.execute(query) if value is not None]


def format_of(path):
    return column(path, "PRAGMA user_version")[0]


def stored(path, table, name):
    """The JSON documents in one column of a campaign file."""
    return [json.loads(as_json(it)) for it in column(path, f"SELECT {name} FROM {table}")]


def stored_schema(path):
    """The field names of each kind of document that a campaign file holds."""
    found = []
    for entry in stored(path, "battle_entry", "entry"):
        found.append(("entry", dict.fromkeys(entry)))
        found.append((f"move {entry['move']['kind']}", entry["move"]))
        found += [(f"event {event['kind']}", event) for event in entry["events"]]
    for name in ("opening", "aftermath", "forces"):
        found += [(name, it) for it in stored(path, "battle", name)]
    found += [(f"amendment {it['kind']}", it) for it in stored(path, "correction", "amendment")]
    found += [(f"happening {it['kind']}", it) for it in stored(path, "war_entry", "happening")]
    found += [("calendar", it) for it in stored(path, "calendar", "document")]
    found += [("rules", it) for it in stored(path, "rule_set", "document")]
    return _schema(found)


def public_schema(answers):
    """The same for the battles among what --json printed. A move is public only as its events."""
    found = []
    for battle in answers:
        if isinstance(battle, dict) and "prelude" in battle:
            during = [event for it in battle["rounds"] for event in it["events"]]
            events = battle["prelude"] + during + battle["aftermath"]
            found += [(f"event {it['kind']}", it) for it in events]
            found += [(f"amendment {it['kind']}", it) for it in battle["amendments"]]
            rounds = [dict.fromkeys(it) for it in battle["rounds"]]
            listed_apart = dict.fromkeys(("prelude", "aftermath", "amendments"))
            found.append(("battle", battle | listed_apart | {"rounds": rounds}))
    return _schema(found)


def _schema(documents):
    fields = defaultdict(set)
    for kind, document in documents:
        fields[kind].update(_field_names(document))
    return {kind: sorted(fields[kind]) for kind in sorted(fields)}


def _field_names(value, prefix=""):
    if isinstance(value, list):
        for item in value:
            yield from _field_names(item, prefix)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield prefix + key
            yield from _field_names(item, f"{prefix}{key}.")


def command_line():
    """Every command by its full name, with its arguments in order and its options by spelling."""

    def walk(command, name, parent):
        context = click.Context(command, info_name=name, parent=parent, **command.context_settings)
        parameters = command.get_params(context)
        arguments = [_parameter(it) for it in parameters if isinstance(it, click.Argument)]
        options = {
            spelling: _parameter(it) | {"flag": it.is_flag, "repeats": it.multiple}
            for it in parameters
            if isinstance(it, click.Option)
            for spelling in sorted(it.opts + it.secondary_opts)
        }
        yield name, {"arguments": arguments, "options": options}
        for child in command.list_commands(context) if isinstance(command, click.Group) else ():
            if found := command.get_command(context, child):
                yield from walk(found, f"{name} {child}", context)

    return dict(walk(root, "campaign", None))


def _parameter(parameter):
    choices = getattr(parameter.type, "choices", None)
    is_option = isinstance(parameter, click.Option)
    return {
        "names": sorted(parameter.opts) if is_option else [parameter.human_readable_name],
        "required": parameter.required,
        "values": parameter.nargs,
        "choices": choices and list(choices),
    }
