"""The campaigns that are frozen at a release, and what is then asked of them.

Each line is a command. One that starts with `!` exits with 1. One that starts with `until` types
dice, chosen by the kind of roll, until a roll of the named kind is due or none is left.
"""

ROSTER = """\
Army,Unit,Type,Ranged,Soldiers,Missions,Quality,Notes,Secret
Avelar,Knights,Medium Cavalry,,900,3,,Borrowed horses.,
Avelar,Guard,Heavy Infantry,,400,14,,They hold the gate.,Their captain is bought.
Avelar,Bowmen,Light Infantry,Archer,350,7,,=1+1,
Avelar,Militia,Irregular Infantry,Slinger,800,0,Irregular,,
Avelar,Trebuchets,Siege Engine,,3,4,,,
Horde,Wolves,Light Cavalry,,650,9,,,
Horde,Shields,Medium Infantry,,1000,5,,,
Horde,Stalkers,Light Infantry,Expert Archer,80,16,,,They know the falls.
Horde,Reavers,Irregular Infantry,,500,1,,,

Army,Hero,Commander,Player,Rank,Battle,Spirit,Vigor,Fighting,Shooting,Arcane,Toughness
Avelar,Inês,yes,,Heroic,d8,d10,d6,d8,,,
Avelar,Lia,,yes,Veteran,d4,d8,d6,d6,d10,,7
Avelar,Bento,,yes,Seasoned,d6,d6,d10,d10+1,,,10
Horde,Gorak,yes,,Veteran,d8,d8,d10,d10,,,
"""

PARTIAL_RULES = """\
format = 1
tokens = 8

[morale]
both_fail = "fight-on"

[types.war-elephant]
name = { en = "War Elephant", pt-BR = "Elefante de Guerra" }
value = 20
cost = 2.5
archetype = "heavy"

[ranged.javelin]
name = { en = "Javelin", pt-BR = "Dardo" }
value = 1

[conditions.night-attack]
name = { en = "Night attack", pt-BR = "Ataque à noite" }
enemy_battle = -2
"""

# Typed dice alone, so that a later release can play it again.
FROM_NOTHING = """
init "The War of Ashes"
rules load rules-partial.toml
rules set qualities.fabled.missions 25 qualities.fabled.percent 150 conditions.fearless none
    types.heavy-cavalry none types.heavy-infantry.cost 1.5 aftermath.recover_on.routed 6
import roster.csv
army edit Avelar --faction "Free Realms" --notes "The river kingdom." --secret "The queen is ill."
army add Legião --faction "Free Realms"
unit add Legião Elefantes --type "war elephant" --ranged javelin --soldiers 40 --quality fabled
    --secret "Têm medo de fogo."
hero add Legião Távio --commander --battle d10 --secret "Quer o trono."
hero add Horde Urza --extra --rank veteran --arcane d10 --bennies 1 --notes "A shaman."
army add Marsh
unit add Marsh Levy --type "light infantry" --soldiers 120 --untrained
hero add Marsh Odo --wounds 2
mission add Avelar Patrol --losses Guard=5 --place "Old Ford" --date "Spring, year 3"
mission add Horde Raid --unit Wolves --unit Reavers --losses Wolves=30
unit split Avelar Bowmen --soldiers 100 --name Scouts

battle start Avelar Horde --seed 1 --name "The Ford" --place "Old Ford" --date "3 May"
    --without Bento --without Militia -a artillery-light -d fortified -d oath=morale+1
battle condition Avelar "flank march=+2"
battle condition Horde fortified --lift
battle bonus Horde +1 omens --morale
battle tokens Horde +2 "the bridge holds"
battle hero Bento
battle hero Bento --rest
battle hero Lia --skill Riding=d8
battle reinforce Avelar Legião
battle auto Horde
battle auto none
battle story "Rain turns the ford to mud."
battle roll 1,2
battle benny 5,3
battle roll 17
battle benny 5
until battle hero=23 damage=5
until morale battle=7,2
battle roll 1,1
battle roll 1,1
battle reinforce Horde "Raiders: 300 light cavalry veteran"
until morale hero=23 damage=5 battle=7,2
battle roll 11
battle roll 1,1
battle overrule Horde
battle retreat Horde
until done recovery=5,2
battle losses Guard 25
battle finish

unit merge Avelar Bowmen Scouts
battle start Legião "Bandits: 200 light infantry" --seed 2 -a night-attack
battle tokens defender -1
battle end truce
battle roll 1
battle waive defender
battle waive --mission
battle back
battle waive --mission
battle finish
battle record "Free Realms" Horde --winner Horde --fate routed --losses Knights=40
    --losses Horde=90 --without Militia
battle record Marsh "Pirates: 90 light infantry" --winner nobody --history-only
battle record Horde Marsh --winner Horde --fate surrendered --losses Levy=20
battle start Marsh Legião --seed 3 --no-mission
battle abort

battle amend 1 --losses Guard=12 --without Trebuchets --with Militia --name "The Red Ford"
    --place Ford --date "4 May"
battle amend 3 --winner attacker --fate retreated --no-mission
battle amend 5 --strike
mission edit 1 --title "Border patrol" --losses Guard=9 --without Knights --place Hills
mission remove 2
unit train Marsh Levy
unit move Marsh Levy --to Legião --name Recrutas
unit reinforce Legião Recrutas --soldiers 60 --missions 2
unit reinforce Horde Shields --soldiers 50 --keep-missions
unit losses Avelar Knights --soldiers 15 --reason "Camp fever"
unit edit Horde Stalkers --name Shadows --ranged archer
unit remove Horde Reavers
hero heal Marsh Odo --wounds 1
hero move Marsh Odo --to Legião
hero edit Avelar Inês --battle d10 --secret "Heir to the throne."
hero remove Legião Odo
army remove Marsh
rules set qualities.elite.missions 17
"""

SHEETS = {
    f"{reader}-{language}.{suffix}": f"{options} --lang {language}"
    for reader, options in (("gm", "--gm"), ("players", "--army Avelar"))
    for language in ("en", "pt-BR")
    for suffix in ("xlsx", "csv")
}

# What happens after the sheets are handed out, so that they come back old.
WAR = """
backup
battle fight "Free Realms" Horde --seed 7 --with Lia -d terrain-minor
    --defender-ally "Hirelings: 90 medium infantry veteran, 40 light cavalry, 2 siege engine"
import imported.xlsx --prefer both
mission add Legião Escolta --losses Recrutas=4
"""

OPEN = """
restore 1
hero heal Avelar
battle start Avelar Horde --seed 5 --name "The Gate" -d cornered -d fortified
    --without Militia
battle bonus Avelar +1 "the duel"
battle hero Bento --rest
battle auto Horde
battle roll 23
battle roll
until morale hero=23 damage=5 battle=5,2
until hero morale=15
battle auto none
battle tokens Horde +4 "fresh warbands"
battle story "Crows gather."
battle roll 2
battle benny 9,2
"""

# Leaves a battle decided but not finished, and three steps to redo.
REDO = """
battle start Legião Horde --seed 9
battle auto
battle finish
rules set tokens 5
unit split Avelar Knights --soldiers 50 --name Squires
undo
undo
undo
"""

_ROSTER = """
unit list --gm
hero list --gm
"""
_OVERVIEW = f"""
status
army list
{_ROSTER}
battle list
mission list
check
"""

# Each transcript by name: the campaign that it starts from, and its lines.
QUESTIONS = {
    "reading-the-roster": (
        "war",
        f"""{_OVERVIEW}
army show Avelar
army show Avelar --gm
army show Legião --gm --lang pt-BR
unit list
unit list Horde
unit show Avelar Guard --gm
unit show Avelar Bowmen
unit show Avelar Scouts
unit show Avelar Militia
unit show Avelar Trebuchets
unit show Horde Stalkers
unit show Horde Reavers
unit show Marsh Levy
hero list Avelar
hero show Avelar Inês
hero show Legião Távio --gm
rules show
rules show types
! army show Atlantis
""",
    ),
    "reading-the-history": (
        "war",
        """
log
log --all
log --army Marsh --all
log --army Avelar --unit Guard --all
mission list Horde
mission show 1
mission show 2
mission show 3
battle show
battle show 1
battle show 2
battle show 3
battle show 4
battle show 5
battle show 6
report battle 1 -o battle.html --gm
report army Avelar -o army.html --for Horde
report chronicle -o chronicle.html
report table Avelar Horde -o table.html
export new.csv
""",
    ),
    "correcting-the-past": (
        "war",
        f"""
battle amend 1 --losses Scouts=30 --with Trebuchets --without Wolves
battle amend 2 --mission
battle amend 3 --winner Horde --fate destroyed --losses Reavers=1
battle amend 4 --name Skirmish
battle amend 7 --strike
mission edit 1 --losses Bowmen=20 --with Knights --date Winter
mission remove 3
unit show Avelar Bowmen
{_OVERVIEW}
""",
    ),
    "changing-the-rules": (
        "war",
        """
rules load rules-whole.toml
rules set tokens 5 conditions.fearless default
rules load rules-partial.toml
rules load rules-whole.toml
rules show
! rules set types.war-elephant none
rules export new.toml
""",
    ),
    "starting-from-the-whole-rules": (
        None,
        f"""
init Second --rules rules-whole.toml
rules show
import gm-pt-BR.xlsx
{_ROSTER}
""",
    ),
    "importing-again": (
        "war",
        f"""
import imported.xlsx
import imported.xlsx --again
import roster.csv
import roster.csv --again
! import gm-en-edited.xlsx --dry-run
import gm-en-edited.xlsx --prefer sheet --dry-run
import gm-en-edited.xlsx --prefer campaign --recruits --remove-missing
{_ROSTER}
""",
    ),
    **{
        f"importing-{name.replace('.', '-')}": (
            "war",
            f"""
import {name}
import {name.replace(".", "-edited.")} --prefer both --prefer sheet
army show Avelar --gm
""",
        )
        for name in SHEETS
    },
    "restoring": ("war", f"restore\nrestore BACKUP\n{_OVERVIEW}\nbattle show 1\nlog\nbackup"),
    "undoing": ("war", f"undo\nundo --to 1\nstatus\nredo --to LAST\n{_OVERVIEW}"),
    "reading-with-steps-to-redo": ("redo", f"{_OVERVIEW}\nlog --all\nbattle show"),
    "redoing": ("redo", f"redo\nredo\nredo\n! redo\nbattle show\n{_OVERVIEW}"),
    "finishing-a-decided-battle": ("redo", f"battle finish\n{_ROSTER}\ncheck"),
    "going-on-with-the-open-battle": (
        "open",
        f"""
status
battle list
battle show
odds
! unit losses Avelar Guard --soldiers 1
battle roll 17
battle benny 5
until morale battle=9,1
battle roll 15
battle roll 1,1
until done recovery=6,1
battle finish
{_OVERVIEW}
""",
    ),
    "taking-back-the-open-battle": ("open", "battle back\n" * 11 + "check"),
    "undoing-in-the-open-battle": ("open", "undo\nundo\nredo\nbattle show"),
    "aborting-the-open-battle": (
        "open",
        "battle abort\nunit losses Avelar Guard --soldiers 1\nstatus\ncheck",
    ),
    "sampled-odds": (
        "war",
        """
hero heal Avelar
hero add Avelar Rui
hero add Avelar Eva --fighting d8
hero add Avelar Gil --shooting d10
odds "Free Realms" Horde --defender-ally "Hirelings: 3000 medium infantry veteran"
""",
    ),
    "odds": (
        "war",
        """
odds Avelar Horde
odds Avelar Horde --without Knights --without Lia --without Bento -d fortified
odds "Free Realms" Horde -a night-attack -d cornered --commander Távio --without Lia
odds Horde Avelar --defender-ally Legião -a "flank march=+2" -d oath=morale+2 --soldiers Guard=+100
odds Legião "Bandits: 900 light infantry veteran" -d terrain-major --by-token
odds Legião "Bandits: 900 light infantry veteran" --how-many "heavy infantry" --chance 60
rules set morale.both_fail worse morale.roll_per_token true
odds "Blue: 1000 medium infantry" "Red: 700 medium infantry" -d artillery-heavy
rules set morale.both_fail draw morale.roll_per_token false morale.after_percent_lost 30
    aftermath.recovery false
odds "Blue: 1000 medium infantry" Horde -a fortified
""",
    ),
}
