"""Every top-level command, grouped by task, and the modules that define it.

A module is imported only when one of its commands is asked for, which keeps `--help` instant.
"""

from typing import NamedTuple

from campaign.i18n import N_


class Topic(NamedTuple):
    summary: str
    modules: tuple[str, ...]
    example: str | None = None
    """Only a noun has one here; a command of its own brings its own."""


SECTIONS: dict[str, dict[str, Topic]] = {
    N_("Getting started"): {
        "demo": Topic(N_("Try it: a sample campaign, its workbook and its PDF."), ("demo",)),
        "init": Topic(N_("Start a campaign in this folder."), ("init",)),
        "status": Topic(N_("Where things stand before a game."), ("status",)),
    },
    N_("Armies"): {
        "army": Topic(
            N_("Add, show and change armies."), ("army",), N_('campaign army show "Avelar"')
        ),
        "unit": Topic(
            N_("Raise, split, merge and change units."),
            ("unit", "unit_changes"),
            N_('campaign unit list "Avelar"'),
        ),
        "hero": Topic(N_("Heroes and commanders."), ("hero",), N_('campaign hero list "Avelar"')),
        "mission": Topic(
            N_("Count patrols, escorts and other missions."),
            ("mission",),
            N_('campaign mission add "Avelar" "Border patrol"'),
        ),
    },
    N_("Battles"): {
        "battle": Topic(
            N_("Fight a battle, by itself or at the table."),
            ("battle", "battle_play", "battle_orders", "battle_amend"),
            N_('campaign battle fight "Avelar" "Horde"'),
        ),
        "odds": Topic(N_("The chances of a battle, before it is fought."), ("odds",)),
        "rules": Topic(
            N_("Look up the rules, and bend them."), ("rules",), N_("campaign rules set tokens 5")
        ),
    },
    N_("Sharing"): {
        "import": Topic(N_("Read armies from a spreadsheet."), ("importing",)),
        "export": Topic(N_("Write the armies to a spreadsheet."), ("exporting",)),
        "report": Topic(
            N_("Print handouts, as PDF or as a web page."),
            ("report",),
            N_("campaign report battle -o battle.pdf"),
        ),
    },
    N_("History and safety"): {
        "log": Topic(N_("The campaign's history."), ("history",)),
        "undo": Topic(N_("Take back the last change."), ("history",)),
        "redo": Topic(N_("Bring back what was undone."), ("history",)),
        "backup": Topic(N_("Save a copy of the campaign."), ("safety",)),
        "restore": Topic(N_("Go back to a saved copy."), ("safety",)),
        "check": Topic(N_("Verify the campaign file."), ("safety",)),
    },
}

TOPICS = {name: topic for section in SECTIONS.values() for name, topic in section.items()}
