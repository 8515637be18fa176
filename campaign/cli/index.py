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
        "shell": Topic(N_("One prompt for the whole evening."), ("shell",)),
    },
    N_("Armies"): {
        "army": Topic(
            N_("Add, show and change armies."),
            ("army", "winter"),
            N_('campaign army show "Avelar"'),
        ),
        "unit": Topic(
            N_("Raise, split, merge and change units."),
            ("unit_list", "unit", "unit_changes"),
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
            ("report", "report_players"),
            N_("campaign report battle -o battle.pdf"),
        ),
    },
}
# The help gives each of these one line, so that a new GM meets the main job first.
MORE: dict[str, dict[str, Topic]] = {
    N_("Between battles"): {
        "calendar": Topic(
            N_("The world's calendar, and today's date."),
            ("calendar",),
            N_("campaign calendar show"),
        ),
        "advance": Topic(N_("Let days pass: healing, pay and sieges."), ("calendar",)),
        "treasury": Topic(
            N_("Each army's purse."), ("treasury",), N_('campaign treasury show "Avelar"')
        ),
        "prisoners": Topic(
            N_("Prisoners, to hold or to ransom."), ("prisoners",), N_("campaign prisoners list")
        ),
        "siege": Topic(N_("Sieges that run for weeks."), ("siege",), N_("campaign siege list")),
    },
    N_("The story"): {
        "note": Topic(N_("Notes and reminders."), ("note",), N_("campaign note list")),
        "chapter": Topic(
            N_("Chapters, one for each game night."), ("chapter",), N_("campaign chapter list")
        ),
        "recap": Topic(N_("The night's story, to paste in the group's chat."), ("recap",)),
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

TOPICS = {name: it for section in (SECTIONS | MORE).values() for name, it in section.items()}
