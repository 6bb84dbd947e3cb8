"""The course sites. To add one, write a file like its neighbours and list its `SITE` here."""

from . import blackboard, brightspace, canvas, gradescope, moodle

# Brightspace's gradebook is known by a column that Blackboard's has too, so it is tried later.
SITES = {m.SITE.name: m.SITE for m in (canvas, moodle, blackboard, brightspace, gradescope)}
