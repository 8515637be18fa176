"""`make docs`: the command reference, from the program's own help."""

from pathlib import Path

from tests.support.commands import every_command

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
PREAMBLE = """\
# Commands

Made by `make docs` from each command's `--help`, which also speaks Portuguese. The conventions that
all commands share, and their JSON, are in [scripting.md](scripting.md).
"""


def reference():
    sections = [PREAMBLE]
    for context in every_command():
        context.terminal_width = 100
        level = "#" * max(len(context.command_path.split()), 2)
        sections.append(f"{level} {context.command_path}\n\n```text\n{context.get_help()}\n```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
