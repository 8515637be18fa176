"""The units and heroes that a file no longer lists. One raised since an export is not missing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from campaign.actions.importing.identity import Identities, Match
from campaign.records.sheets import SheetRoster, Stamp
from campaign.store.bulk import Known


def missing_from(
    roster: SheetRoster, identities: Identities, matches: Sequence[Match]
) -> list[Known]:
    present, armies = {it.uid for it in matches}, {it.army for it in matches}
    absent = [
        known
        for uid, known in identities.known.items()
        if uid not in present and not known.gone and known.kind != "army" and known.army in armies
    ]
    if roster.exported_uids is None:
        kinds = {match.row.kind for match in matches}
        absent = [known for known in absent if known.kind in kinds]
    if not roster.export:
        return absent
    held = set(roster.exported_uids or _deleted_rows(roster, identities, absent))
    return [known for known in absent if known.uid in held or known.uid in identities.by_subject]


def _deleted_rows(
    roster: SheetRoster, identities: Identities, absent: Sequence[Known]
) -> Iterator[str]:
    """Of an export that has no list of its uids. Row ids grow with time, so they tell the age."""
    stamps: dict[tuple[str, str], dict[str, Stamp]] = defaultdict(dict)
    for stamp in roster.stamps:
        stamps[stamp.kind, stamp.army_uid][stamp.uid] = stamp
    members: dict[tuple[str, str], list[Known]] = defaultdict(list)
    for known in absent:
        members[known.kind, known.army].append(known)
    for group, kept in stamps.items():
        extent = next((it.extent for it in kept.values() if it.extent), None)
        exported = [*kept, extent.newest] if extent else kept
        newest = max(
            (identities.known[it].id for it in exported if it in identities.known), default=0
        )
        yield from kept  # Rows that were emptied or struck through.
        older = [it.uid for it in members[group] if it.id <= newest and it.uid not in kept]
        # With more of them than rows were deleted, one has joined the army since: any may be it.
        if not extent or len(older) <= extent.rows - len(kept):
            yield from older
