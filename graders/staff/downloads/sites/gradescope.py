"""Gradescope's export of submissions: a folder for each, and one file that says whose they are."""

import re
from collections.abc import Sequence
from datetime import datetime

import msgspec

from graders.errors import UserError
from graders.intake.files import Upload

from ...terminal import one_line
from .site import Site, SiteFile, named

METADATA = "submission_metadata.yml"


class Submitter(msgspec.Struct, rename=":{}".format):
    name: str
    email: str
    sid: str = ""


class Submission(msgspec.Struct, rename=":{}".format):
    submitters: list[Submitter]  # a group has several
    created_at: str  # "2024-09-20 13:05:59.123456000 Z"


def read_download(uploads: Sequence[Upload], expected: bool) -> list[SiteFile]:
    metadata = next((upload for upload in uploads if upload.name == METADATA), None)
    if not (metadata and any(re.match(r"submission_\d+/", upload.name) for upload in uploads)):
        return []
    import yaml

    try:
        with metadata.open() as stream:
            # This loader reads every value as text, so an id keeps its zeros and no tag is run.
            read = yaml.load(stream, yaml.BaseLoader)
        submissions = msgspec.convert(read, dict[str, Submission])
    except (yaml.YAMLError, msgspec.ValidationError) as error:
        fault = one_line(str(error))
        raise UserError(f"{METADATA} is not as Gradescope writes it: {fault}") from None
    site_files = []
    for upload in uploads:
        folder, _, file = upload.name.partition("/")
        if submission := submissions.get(folder):
            stated = re.sub(r"\.\d+", "", submission.created_at)
            time = datetime.strptime(stated, "%Y-%m-%d %H:%M:%S %z").isoformat(" ", "minutes")
            for who in submission.submitters:
                # The folder's number changes with each resubmission, and the address does not.
                student = named(who.name, who.email or who.sid)
                logins = tuple(filter(None, (who.email, who.sid)))
                sent = (folder, file or folder, time, False, int(order_of(folder)))
                site_files.append(SiteFile(upload, student, *sent, logins))
    return site_files


def order_of(folder: str) -> str:
    """Submissions are numbered as they arrive."""
    return re.sub(r"\D", "", folder).zfill(30)


SITE = Site("Gradescope", read_download, (METADATA,))
