"""Gradescope's export of submissions: a folder for each, and one file that says whose they are."""

from collections.abc import Sequence
from datetime import datetime

import msgspec

from graders.errors import UserError
from graders.intake.files import Upload

from .site import Receipt, Site, named

METADATA = "submission_metadata.yml"


class Submitter(msgspec.Struct, rename=":{}".format):
    name: str
    email: str
    sid: str | int | None = None


class Submission(msgspec.Struct, rename=":{}".format):
    submitters: list[Submitter]  # a group has several
    created_at: datetime


def read_download(uploads: Sequence[Upload], expected: bool) -> list[Receipt]:
    if not (metadata := next((upload for upload in uploads if upload.name == METADATA), None)):
        return []
    try:
        with metadata.open() as stream:
            submissions = msgspec.yaml.decode(stream.read(), type=dict[str, Submission])
    except msgspec.MsgspecError as error:
        raise UserError(f"{METADATA} is not as Gradescope writes it: {error}") from None
    receipts = []
    for upload in uploads:
        folder, _, file = upload.name.partition("/")
        if submission := submissions.get(folder):
            time = f"{submission.created_at.astimezone():%Y-%m-%d %H:%M}"  # in the TA's time zone
            for who in submission.submitters:
                # The folder's number changes with each resubmission, and the address does not.
                student = named(who.name, who.email)
                logins = (who.email, str(who.sid)) if who.sid else (who.email,)
                receipts.append(
                    Receipt(upload, student, folder, file or folder, time, logins=logins)
                )
    return receipts


SITE = Site("Gradescope", read_download, (METADATA,))
