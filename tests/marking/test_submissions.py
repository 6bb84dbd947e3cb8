import pytest

from graders.intake.files import upload_of
from graders.sandbox.confine import can_confine
from tests import messy
from tests.conftest import Keys
from tests.messages import mentions
from tests.notebooks import lost

KEY = Keys()["intervals"]
ROWS = messy.table(KEY, Keys()["likelihood"])

pytestmark = pytest.mark.skipif(not can_confine(), reason="this machine cannot confine")


@pytest.mark.parametrize("name", ROWS)
def test_whatever_is_handed_in_gets_its_right_result(engine, name, monkeypatch):
    row = ROWS[name]
    monkeypatch.setattr(engine, "limits", row.limits)
    result = engine.grade(KEY, [upload_of(row.file, row.content)])
    assert bool(result.held) == bool(row.held), result.held
    assert mentions(result.held, row.held), result.held
    assert lost(KEY, result) == set(row.lost), result.notes
    assert sum(outcome.score for outcome in result.outcomes if outcome.id in row.lost) == row.kept
    said = "\n".join([*result.notes, *(o.message for o in result.outcomes)])
    assert mentions(said, row.said), said
    assert bool(result.flags) == bool(row.flag), result.flags
    assert mentions("\n".join(result.flags), row.flag), result.flags
