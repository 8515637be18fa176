"""The whole tree of commands."""

import click

from campaign.app.root import root


def every_command():
    """Each command's context, the program's own first, in the order of the help."""

    def walk(command, name, parent):
        context = click.Context(command, info_name=name, parent=parent, **command.context_settings)
        yield context
        for child in command.list_commands(context) if isinstance(command, click.Group) else ():
            yield from walk(command.get_command(context, child), child, context)

    return list(walk(root, "campaign", None))
