"""The campaigns that are frozen at a release, and what is then asked of them.

Each line is a command. One that starts with `!` exits with 1. One that starts with `until` types
dice, chosen by the kind of roll, until a roll of the named kind is due or none is left.

The story keeps to the plain uses that the manual shows. A doubtful use has a small transcript of
its own, so that a later release can change it without touching the rest.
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
format = 2
tokens = 8

[morale]
both_fail = "fight-on"

[types.war-elephant]
name = { en = "War Elephant", pt-BR = "Elefante de Guerra" }
value = 20
cost = 2.5
archetype = "heavy"
tags = ["cavalry"]

[ranged.javelin]
name = { en = "Javelin", pt-BR = "Dardo" }
value = 1

[conditions.night-attack]
name = { en = "Night attack", pt-BR = "Ataque à noite" }
enemy_battle = -2

[treasury]
coin = { en = "crowns", pt-BR = "coroas" }
"""

CALENDAR = """\
{"calendar": {
  "months": [
    {"name": "Thaw", "numberOfDays": 40},
    {"name": "Midsummer", "numberOfDays": 1, "numberOfLeapYearDays": 2},
    {"name": "Harvest", "numberOfDays": 40},
    {"name": "Frost", "numberOfDays": 60}
  ],
  "leapYear": {"rule": "custom", "customMod": 4},
  "year": {"prefix": "", "postfix": " AR"}
}}
"""

HIRED = """\
Army,Unit,Type,Qty,Size,Missions
Company,Pikemen,Spearmen,4,100,5
Company,Outriders,Light Cavalry,2,60,7
"""

FILES = {
    "roster.csv": ROSTER,
    "rules-partial.toml": PARTIAL_RULES,
    "calendar.json": CALENDAR,
    "hired.csv": HIRED,
    "hired-later.csv": "Army,Unit,Type,Qty,Size,Missions\nCompany,Halberds,Spearmen,3,50,4\n",
}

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
battle retreat defender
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

import hired.csv --column "soldiers=Qty*Size" --word "Spearmen=medium infantry"
hero add Company Brand --commander --battle d8 --condition "drill=+1"
hero edit Lia --played-by Ana --gender f
army edit Avelar --colour "#1a3a8b" --arms arms.png
army edit "Free Realms" --colour gold --arms arms.png --article os
army edit Horde --condition "war drums=morale+1" --article a
army copy Company Band
unit copy Company Pikemen --name Reserve
hero heal "Free Realms"
hero heal Horde
note add "Famine in the north"
treasury add Avelar 20000 "The king's loan"
chapter close "The crossing"

calendar set "3 Thaw 412" --from calendar.json
rules use wages
army edit Avelar --income 20000
treasury add Avelar -250.50 Bribes
treasury add Horde 900 Plunder
treasury add Company 7000 Savings
treasury add Band 300 Savings
treasury transfer Avelar Company 500 Retainer
treasury add Avelar 75 "A slip of the pen"
treasury remove 8
note add "Scouts find the camp" --about Avelar
note add "The captain opens the gate" --secret --date "10 Thaw 412"
note add "The fair begins" --date "50 Frost 412"
note add "A slip of the pen"
note edit 1 "Famine in the south"
note remove 5

battle start "Free Realms" Horde --rules swade --seed 4 --name "The Marches"
battle reinforce Horde Company
battle commander Távio
battle roll 11 --who Lia
battle roll 3 --who Lia
battle swap Lia
battle roll 1,1 --who Bento
until wounds effect=7
battle roll 1
battle benny 9 --who Bento --soak
until morale hero=5 battle=5,2
until hero morale=23
battle withdraw Company
battle retreat defender
until done recovery=2,5
battle finish
hero heal Horde
hero edit Bento --wounds 0 --fatigue 1
hero heal Avelar Inês
hero heal Legião

battle start Avelar Horde --rules epic --seed 6 --name "The Long Field" --without Lia
battle lead Bento charge Knights
battle lead Inês volley Bowmen
until morale manoeuvre=7 hero=23 damage=5 battle=11,2
battle roll 1,1 --who Gorak
until done morale=23 recovery=5,2
battle finish
hero heal Avelar --wounds 3
hero heal Horde
prisoners release Avelar --of Horde --unit Wolves --ransom 100
advance 14 --seed 1
chapter close "The marches"
chapter edit 1 "The Old Ford"

army add Keep --troops "300 medium infantry"
hero add Keep Warden --commander
army add Fort --troops "200 light infantry"
siege start Company Keep --place Tower --walls castle --food 60
siege edit Tower --besieger Band
advance 7 --seed 1
battle record Keep Company --winner Company --losses Keep=40 --losses Company=10
battle record Company Keep --winner Keep --losses Company=60 --losses Keep=8
siege edit Tower --without Band --food 40
siege start Band Fort --place Bridge --walls palisade --food 30
advance 3 --seed 1
siege lift Bridge
siege surrender Tower
prisoners remove Company --soldiers 5
prisoners release Company --of Keep --soldiers 100
hero edit Warden --state active
army merge Company Band
advance 6 --seed 1
army losses Horde 5% --reason "A hard winter"
army reinforce Avelar --pay
unit add Avelar Wardens --type "light infantry" --soldiers 50 --pay
unit add Horde Warband --type "heavy infantry" --soldiers 1200 --quality veteran
army edit Company --faction "Free Realms"
army edit Company --faction ""
"""

SHEETS = {
    "gm-en.xlsx": "--gm",
    "gm-pt-BR.xlsx": "--gm --lang pt-BR",
    "gm-pt-BR.csv": "--gm --lang pt-BR",
    "players-pt-BR.xlsx": "--army Avelar --lang pt-BR",
    "players-en.csv": "--army Avelar",
}

# What happens after the sheets are handed out, so that they come back old. The tool's own dice
# belong here, since this part is never played again.
WAR = f"""
backup
battle fight "Free Realms" Horde --seed 4 --with Lia -d terrain-minor
    --defender-ally "Hirelings: 90 medium infantry veteran, 40 light cavalry, 2 siege engine"
import imported.xlsx --prefer both
mission add Legião Escolta --losses Recrutas=4
battle start Avelar "Outlaws: 1500 light infantry" --rules epic --rules swade --seed 8
battle auto
battle finish
hero heal Avelar

hero add Fort Mara --commander --spirit d8 --vigor d4 --wounds 2
hero add Fort Teo --vigor d4 --wounds 1
hero add Fort Velho --state retired
hero add Fort Caio --state dead
hero edit Lia --wounds 1
rules set healing.players_roll true
advance 15 --seed 7
unit add Legião Onagros --type "siege engine" --soldiers 20
siege start Legião Fort --place Bridge --walls town-walls --food 21
advance 33 --seed 2
advance --to "40 Harvest"
hero heal "Free Realms"
hero heal Horde
chapter close "The hungry bridge"

army add Abbey --troops "{", ".join(["20 light infantry"] * 18)}"
siege start Company Abbey --place Cloister --walls palisade --food 30
advance 2
battle record Company Abbey --winner Company --losses Abbey=180 --losses Company=12
army add Citadel --troops "500 heavy infantry"
siege start Company Citadel --place Crag --walls citadel --food 200
advance 1
battle record Avelar Horde --winner Avelar --losses Guard=20 --losses Shields=60
battle amend 14 --losses Guard=24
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

# Leaves an epic battle of the Adventure Edition open, in the middle of a step.
EPIC = """
battle start Avelar Horde --rules epic --rules swade --seed 11 --name "The Last Field"
battle lead Bento charge Knights
battle lead Inês volley Bowmen
battle roll 2 --who Bento
battle benny 9,2 --who Bento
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


def _rivals(number):
    return "".join(
        f"""
army add {name}{number}
unit add {name}{number} {name}s{number} --type "medium infantry" --soldiers 1000"""
        for name in ("Red", "Blue")
    )


# Corrections and surrenders that put 1.1.0 out of balance, each with its own pair of armies.
UNBALANCED = f"""
init Unbalanced
calendar set "1 March 1312"
{_rivals(1)}
battle record Red1 Blue1 --winner nobody --losses Blues1=100
advance 15
siege start Red1 Blue1 --place Tower --walls castle --food 60
siege surrender Tower
battle amend 1 --losses Blues1=600
prisoners release Red1
advance 15
{_rivals(2)}
battle record Red2 Blue2 --winner Red2
battle record Red2 Blue2 --winner Red2 --fate surrendered
battle amend 2 --fate surrendered
prisoners release Red2
{_rivals(3)}
mission add Blue3 Patrol --losses Blues3=10
battle record Red3 Blue3 --winner Red3 --fate destroyed --losses Blues3=990
mission edit 2 --losses Blues3=900
prisoners release Red3
{_rivals(4)}
mission add Blue4 Patrol --losses Blues4=500
siege start Red4 Blue4 --place Keep --walls castle --food 60
siege surrender Keep
mission remove 3
{_rivals(5)}
battle record Red5 Blue5 --winner Red5 --fate surrendered --losses Blues5=100
prisoners release Red5
battle amend 5 --losses Blues5=800
{_rivals(6)}
army add Green6 --troops "1000 medium infantry"
battle record Red6 Blue6 --winner Red6 --fate routed --losses Blues6=100
army merge Green6 Red6
battle amend 6 --losses Blues6=200
{_rivals(7)}
treasury add Red7 1000 Savings
treasury add Blue7 1000 Savings
treasury transfer Red7 Blue7 100 Tribute
army merge Blue7 Red7
treasury remove 3
{_rivals(8)}
battle record "Pirates: 3000 light infantry" Blue8 --winner attacker --fate surrendered
"""

# Each further campaign by name: the release and the campaign that it starts from, and its lines.
CAMPAIGNS = {
    "open": (None, "war", OPEN),
    "epic": (None, "war", EPIC),
    "redo": (None, "war", REDO),
    "unbalanced": (None, None, UNBALANCED),
    "upgraded": ("released-1", "redo", "status"),
}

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
_WAR = """
calendar show
treasury show Avelar --all
treasury show Horde --all
treasury show Company --all
prisoners list
siege list
note list --gm
chapter list
"""
_STORED_BATTLES = "".join(f"battle show {number}\n" for number in range(1, 15))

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
        f"""
log
log --all
log --army Marsh --all
log --army Avelar --unit Guard --all
mission list Horde
mission show 1
mission show 2
mission show 3
{_STORED_BATTLES}
report battle 1 -o battle.html --gm
report army Avelar -o army.html --for Horde
report chronicle -o chronicle.html --gm
report table Avelar Horde -o table.html --gm
export new.csv
""",
    ),
    "reading-the-war": (
        "war",
        f"""{_WAR}
army show "Free Realms"
army show Company
hero show Bento
hero show Mara
unit show Company Pikemen
siege show Tower
siege show 2
siege show 3
siege show Cloister
siege show Crag
note list Avelar
rules use
""",
    ),
    "going-on-with-the-war": (
        "war",
        """
treasury transfer Avelar Horde 300 Tribute
prisoners release Avelar --of Horde --ransom 50
siege lift Crag
advance 14
note add "Peace is sworn" --about "Free Realms"
chapter close Peace
import hired-later.csv
unit list
prisoners list
check
""",
    ),
    "correcting-the-war": (
        "war",
        "battle amend 14 --losses Shields=100\nbattle amend 14 --strike\nprisoners list\ncheck",
    ),
    "correcting-the-past": (
        "war",
        f"""
battle amend 1 --losses Scouts=30 --with Trebuchets --without Wolves
battle amend 2 --mission
battle amend 3 --winner Horde --fate destroyed --losses Reavers=1
battle amend 4 --name Skirmish
mission edit 1 --losses Bowmen=20 --with Knights --date Winter
unit show Avelar Bowmen
{_ROSTER}
check
""",
    ),
    "changing-the-rules": (
        "war",
        """
rules load rules-whole.toml
rules set tokens 5 conditions.fearless default
rules use swade epic
rules use house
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
    "importing-a-players-sheet-that-adds-power": (
        "war",
        "import players-stronger.xlsx --prefer both --prefer sheet",
    ),
    "setting-a-count-with-a-sign": ("unbalanced", "unit edit Reds1 --soldiers +300"),
    "reading-a-campaign-out-of-balance": ("unbalanced", "unit list\nbattle list\ncheck"),
    "undoing-a-campaign-out-of-balance": (
        "unbalanced",
        "undo --to 1\narmy list\nredo --to LAST\nunit list",
    ),
    "undoing-an-upgraded-campaign": (
        "upgraded",
        f"undo --to 1\nstatus\nredo --to LAST\n{_OVERVIEW}\nhero show Inês",
    ),
    "restoring": ("war", f"restore\nrestore BACKUP\n{_OVERVIEW}\nbattle show 1\nlog\nbackup"),
    "undoing": ("war", f"undo\nundo --to 1\nstatus\nredo --to LAST\n{_OVERVIEW}{_WAR}"),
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
    "going-on-with-the-epic-battle": (
        "epic",
        f"""
battle show
until morale manoeuvre=7 hero=5 battle=11,2
until manoeuvre morale=23
battle end nightfall
until done recovery=6,1
battle finish
{_ROSTER}
check
""",
    ),
    "undoing-the-epic-battle": ("epic", "undo --to 1\nredo --to LAST\nbattle show\ncheck"),
    "taking-back-the-open-battle": ("open", "battle back\n" * 11 + "check"),
    "undoing-in-the-open-battle": ("open", "undo\nundo\nredo\nbattle show"),
    "aborting-the-open-battle": (
        "open",
        "battle abort\nunit losses Avelar Guard --soldiers 1\nstatus\ncheck",
    ),
    "odds": (
        "war",
        """
odds Avelar Horde
odds Avelar Horde --without Knights --without Lia --without Bento -d fortified
odds "Free Realms" Horde -a night-attack -d cornered --commander Távio --without Lia
odds Horde Avelar --defender-ally Legião -a "flank march=+2" -d oath=morale+2 --soldiers Guard=+100
odds Legião "Bandits: 900 light infantry veteran" -d terrain-major --by-token
odds Company Citadel
odds Legião Horde --rules swade
odds Legião "Bandits: 900 light infantry veteran" --how-many "heavy infantry" --chance 60
rules set morale.both_fail worse morale.roll_per_token true
odds "Blue: 1000 medium infantry" "Red: 700 medium infantry" -d artillery-heavy
rules set morale.both_fail draw morale.roll_per_token false morale.after_percent_lost 30
    aftermath.recovery false
odds "Blue: 1000 medium infantry" Horde -a fortified
""",
    ),
}

# What is kept as the terminal showed it, in each language: the campaign, and its lines.
TERMINAL = {
    "reading": (
        "war",
        f"""{_OVERVIEW}{_WAR}{_STORED_BATTLES}
battle show 8 --for Avelar
army show Avelar --gm
unit show Avelar Guard
hero show Bento
mission show 1
siege show Tower
siege show Crag
recap 2 --for Avelar
recap 3 --gm
log
rules show
odds Legião Horde
! army show Atlantis
""",
    ),
    "playing": (
        "war",
        """
battle start Avelar Horde --seed 12 --name "The Mill" -d fortified
battle roll 2
battle benny 9,2
until morale hero=23 damage=5 battle=11,2
until hero morale=23
battle story "The mill burns."
battle retreat defender
until done recovery=6,1
battle finish
battle show
""",
    ),
}
