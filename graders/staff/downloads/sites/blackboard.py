"""Blackboard. Each attempt comes with a receipt, and no way is known to return feedback in bulk."""

import re
from collections.abc import Sequence
from itertools import takewhile

from graders.intake.files import Upload

from ...students import Student
from .site import GradebookLayout, Site, SiteFile, named

# Homework 2_alee_attempt_2024-09-20-13-05-59_hw.ipynb, and its receipt, ...13-05-59.txt
NAME = re.compile(
    r"(?P<entry>(?P<whose>[^/]+?_[^/]+?)_attempt_(?P<day>\d{4}-\d\d-\d\d)-(?P<hour>\d\d)-"
    r"(?P<minute>\d\d)-\d\d)(?:_(?P<file>[^/]+)|\.txt)"
)
RECEIPT = re.compile(r"Name: *(?P<name>.*) \((?P<username>[^()]+)\)")
ITEM = re.compile(r"(?P<title>.+?) *\[Total Pts: *(?:up to )?(?P<points>[\d.,]*).*\] *\|\d+", re.I)


def read_download(uploads: Sequence[Upload], expected: bool) -> list[SiteFile]:
    matches = [(upload, match) for upload in uploads if (match := NAME.fullmatch(upload.name))]
    known = {m["whose"]: who for upload, m in matches if not m["file"] and (who := _named(upload))}
    # Both parts of "<assignment>_<username>" may hold underscores. Without a receipt, the
    # assignment is what all of the names begin with.
    assignments = [whose.removesuffix(student.number) for whose, student in known.items()]
    words = (name.split("_")[:-1] for name in assignments or [m["whose"] for _, m in matches])
    shared = len([*takewhile(lambda same: len(set(same)) == 1, zip(*words, strict=False))])
    site_files = []
    for upload, m in matches:
        username = m["whose"].split("_", shared)[-1]
        student = known.get(m["whose"]) or named(username, username)
        time = f"{m['day']} {m['hour']}:{m['minute']}"
        site_files.append(SiteFile(upload, student, m["entry"], m["file"] or "", time))
    return site_files


def _named(receipt: Upload) -> Student | None:
    with receipt.open() as stream:
        match = RECEIPT.match(stream.read(1000).decode("utf-8-sig", "replace"))
    return named(match["name"], match["username"]) if match else None


def is_header(columns: set[str]) -> bool:
    return "username" in columns and any(map(ITEM.fullmatch, columns))


NAMES, LOGINS = ("first name", "last name"), ("username", "student id")
UPLOAD = (
    "In the Grade Center, choose Work Offline, then Upload, and give it {file}.",
    "Check that the preview lists only this assignment's column, and submit.",
)
GRADEBOOK = GradebookLayout(is_header, ITEM, NAMES, LOGINS, "username", {*NAMES, *LOGINS}, UPLOAD)
SITE = Site("Blackboard", read_download, (), GRADEBOOK)
