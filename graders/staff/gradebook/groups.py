"""Reads who is in which group."""

from pathlib import Path

from graders.errors import UserError

from ..downloads.sites.site import filled, first_name_first
from ..spreadsheet import read_sheet
from ..students import Member

GROUP = ("group name", "group")
NAME = ("name", "full name", "student")
ID = ("canvas user id", "identifier", "id", "username")


def read_groups(path: Path) -> tuple[Member, ...]:
    """From Canvas's file of a group set, Moodle's worksheet, or any table of names and groups."""
    sheet = read_sheet(
        path, lambda names: bool(names & {*GROUP} and names & {*NAME, *ID}), "name and group"
    )
    members: dict[str, Member] = {}
    for cells in map(sheet.cells, sheet.rows):
        group, name, id = ("".join(filled(cells, *each)[:1]) for each in (GROUP, NAME, ID))
        if group and (name or id):
            member = Member(group, first_name_first(name) or id, id.removeprefix("Participant "))
            if members.setdefault(member.id or member.name, member) != member:
                raise UserError(f"{path} has {member.name} in two groups. Keep one of the rows.")
    if not members:
        raise UserError(f"{path} does not put anyone in a group.")
    return tuple(members.values())
