"""Ways to make a submission from a key."""

import io
import json
import zipfile

from graders.authoring.lesson import notebook
from graders.checks.model.key import Cell
from graders.demo.made_up import right_answers
from graders.intake.files import upload_of


def cells(key, *, first=(), last=(), **answers):
    """A right notebook, but for those answers, and with extra cells before and after the work."""
    answers = right_answers(key) | answers
    filled = [cell._replace(source=answers.get(cell.answers, cell.source)) for cell in key.cells]
    start = next(n for n, cell in enumerate(filled) if cell.answers)
    before, after = ([Cell("code", source) for source in extra] for extra in (first, last))
    return [*filled[:start], *before, *filled[start:], *after]


def text(key, **changes):
    return notebook(cells(key, **changes))


def edited(key, edit):
    whole = json.loads(text(key))
    return json.dumps(edit(whole) or whole)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def grade(engine, key, **changes):
    result = engine.grade(key, [upload_of("hw.ipynb", text(key, **changes))])
    assert not result.held, result.held
    return result


def outcome(result, id):
    return next(outcome for outcome in result.outcomes if outcome.id == id)


def lost(key, result):
    points = {question.id: question.points for question in key.autograded}
    return {outcome.id for outcome in result.outcomes if outcome.score < points[outcome.id]}


def question(key, id):
    return key.question(id)


def mistaken(key, id, name):
    return next(mistake.source for mistake in question(key, id).mistakes if mistake.name == name)
