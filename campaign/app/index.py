"""Every top-level command, grouped by task, and the modules that define it.

A module is imported only when one of its commands is asked for, which keeps `--help` instant.
"""

from typing import NamedTuple

from campaign.base.i18n import N_


class Topic(NamedTuple):
    summary: str
    modules: tuple[str, ...]
    example: str | None = None
    """Only a noun has one here; a command of its own brings its own."""


SECTIONS: dict[str, dict[str, Topic]] = {
    N_("Getting started"): {
        "demo": Topic(
            N_("Try it: a sample campaign, its workbook and its PDF."), ("app.commands.demo",)
        ),
        "init": Topic(N_("Start a campaign in this folder."), ("app.commands.init",)),
        "status": Topic(N_("Where things stand before a game."), ("app.commands.status",)),
        "shell": Topic(N_("One prompt for the whole evening."), ("app.commands.shell",)),
    },
    N_("Armies"): {
        "army": Topic(
            N_("Add, show and change armies."),
            ("roster.commands.army",),
            N_('campaign army show "Avelar"'),
        ),
        "unit": Topic(
            N_("Raise, split, merge and change units."),
            ("roster.commands.unit_list", "roster.commands.unit"),
            N_('campaign unit list "Avelar"'),
        ),
        "hero": Topic(
            N_("Heroes and commanders."),
            ("roster.commands.hero",),
            N_('campaign hero list "Avelar"'),
        ),
        "mission": Topic(
            N_("Count patrols, escorts and other missions."),
            ("roster.commands.mission",),
            N_('campaign mission add "Avelar" "Border patrol"'),
        ),
    },
    N_("Battles"): {
        "battle": Topic(
            N_("Fight a battle, by itself or at the table."),
            (
                "battles.commands.fight",
                "battles.commands.play",
                "battles.commands.orders",
                "battles.commands.conversation",
                "corrections.commands",
            ),
            N_('campaign battle fight "Avelar" "Horde"'),
        ),
        "odds": Topic(N_("The chances of a battle, before it is fought."), ("odds.commands",)),
        "rules": Topic(
            N_("Look up the rules, and bend them."),
            ("house_rules.commands",),
            N_("campaign rules set tokens 5"),
        ),
    },
    N_("Sharing"): {
        "import": Topic(
            N_("Read armies from a spreadsheet, or heroes from their character sheets."),
            ("sheets.commands.importing",),
        ),
        "export": Topic(N_("Write the armies to a spreadsheet."), ("sheets.commands.exporting",)),
        "report": Topic(
            N_("Print handouts, as PDF or as a web page."),
            ("handouts.commands",),
            N_("campaign report battle -o battle.pdf"),
        ),
    },
}
# The help gives each of these one line, so that a new GM meets the main job first.
MORE: dict[str, dict[str, Topic]] = {
    N_("Between battles"): {
        "calendar": Topic(
            N_("The world's calendar, and today's date."),
            ("days.commands",),
            N_("campaign calendar show"),
        ),
        "advance": Topic(N_("Let days pass: healing, pay and sieges."), ("days.commands",)),
        "treasury": Topic(
            N_("Each army's purse."), ("treasury.commands",), N_('campaign treasury show "Avelar"')
        ),
        "prisoners": Topic(
            N_("Prisoners, to hold or to ransom."),
            ("casualties.commands",),
            N_("campaign prisoners list"),
        ),
        "siege": Topic(
            N_("Sieges that run for weeks."), ("sieges.commands",), N_("campaign siege list")
        ),
    },
    N_("The story"): {
        "note": Topic(N_("Notes and reminders."), ("story.commands",), N_("campaign note list")),
        "chapter": Topic(
            N_("Chapters, one for each game night."),
            ("story.commands",),
            N_("campaign chapter list"),
        ),
        "recap": Topic(
            N_("The night's story, to paste in the group's chat."), ("handouts.commands",)
        ),
    },
    N_("History and safety"): {
        "log": Topic(N_("The campaign's history."), ("app.commands.history",)),
        "undo": Topic(N_("Take back the last change."), ("app.commands.history",)),
        "redo": Topic(N_("Bring back what was undone."), ("app.commands.history",)),
        "backup": Topic(N_("Save a copy of the campaign."), ("app.commands.safety",)),
        "restore": Topic(N_("Go back to a saved copy."), ("app.commands.safety",)),
        "check": Topic(N_("Verify the campaign file."), ("app.commands.safety",)),
    },
}

TOPICS = {name: it for section in (SECTIONS | MORE).values() for name, it in section.items()}

GROUPS: dict[str, dict[str, str]] = {
    "battle": {
        N_("Most nights"): "play fight show list",
        N_("Past battles"): "record amend",
        N_(
            "One command at a time, in place of play"
        ): "start roll benny swap lead back auto finish abort",
        N_("The GM's orders in the open battle"): "condition bonus tokens hero commander reinforce "
        "withdraw retreat end overrule story losses waive",
    }
}
"""How the help groups the commands of a noun that has many."""
