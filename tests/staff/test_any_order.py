"""Two TAs run every command in any order, with old copies of marks.csv and kills along the way.

The oracle is a model of what each person meant. Every exported grade equals the model's, or is
withheld with a reason; and a grade that the model does not doubt is exported.
"""

import os
import signal
import warnings
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from random import Random

import pytest

from graders.errors import UserError
from graders.staff import actions, commands
from graders.staff.book import Book
from graders.staff.grades.marks import Mark
from graders.staff.opening import opened
from graders.staff.record.log import Log
from tests.staff.classes import Believer, Week, brightspace, read_rows, work, write_rows

NAMES = ["Ann", "Bo", "Cy"]
STUDENTS = [f"{name} #{number}-9" for number, name in enumerate(NAMES)]
SUBJECTS = ["total", "bayes", "written_why", "written_why"]


def killed(action, step):
    """Runs it in a process that is killed at its nth step: running one attempt, or one write."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # the child uses no thread's locks
        child = os.fork()
    if child:
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) in (0, -signal.SIGKILL)
        return
    steps, code = count(), 1

    def fatal(function):
        def call(*arguments):
            done = function(*arguments)
            if next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)
            return done

        return call

    try:
        Path.replace, Believer.grade = fatal(Path.replace), fatal(Believer.grade)
        Log.store = fatal(Log.store)
        action()
        code = 0
    finally:
        os._exit(code)


@dataclass(frozen=True)
class Attempt:
    student: str
    file: str
    day: int  # the work is due on day 20, if a due time is set
    odds: int
    bayes: int
    why: str

    def about(self, subject):
        """A mark is meant for any attempt that has the same one of these."""
        whole = self.odds, self.bayes, self.why
        return {"total": whole, "bayes": self.bayes, "written_why": self.why or whole}[subject]


@dataclass(frozen=True, eq=False)
class Wish:
    """What a person meant one thing to be, having seen some earlier wishes."""

    thing: tuple
    value: object
    saw: frozenset


@dataclass
class TA:
    week: Week
    # How many times each wish has been made or taken back. It stands if that number is odd.
    turns: dict = field(default_factory=dict)
    steps: dict = field(default_factory=dict)  # their own steps: the turns before and after each
    ever: set = field(default_factory=set)  # every wish that has been in their folder
    copies: list = field(default_factory=list)  # of marks.csv, each with what they saw then
    unread: Wish = None  # saved in marks.csv, which no command has read yet

    def standing(self):
        return frozenset(wish for wish, turns in self.turns.items() if turns % 2)

    def values(self, *thing):
        wishes = [wish for wish in self.standing() if wish.thing == thing]
        return {wish.value for wish in wishes if not any(wish in other.saw for other in wishes)}

    def attempts(self, student):
        added = {w.value for w in self.standing() if w.thing == ("attempt", student)}
        return sorted(added, key=lambda attempt: (attempt.day, attempt.file))

    def counting(self, student):
        return [a for a in self.attempts(student) if True not in self.values("removed", a)]

    def log(self):
        with closing(Book(self.week.out)) as book, book.locked():
            return [step for step in book.log.steps.values() if not step.merged_by]


class Model:
    def __init__(self, week, random):
        self.random, self.site, self.numbers = random, [], count(1)
        self.unclear = set()  # students for whom a copy of marks.csv may raise a needless doubt
        self.exported = 0
        for _ in range(4):
            self.submit(None)
        week.grade({a.file: work(a.odds, a.bayes, a.why) for a in self.site})
        first = {Wish(("attempt", a.student), a, frozenset()): 1 for a in self.site}
        self.tas = [TA(each, dict(first)) for each in (week, week.copy("other"))]

    def do(self, ta, command, wishes=(), turns=None, may_be_killed=True):
        """Runs a command, perhaps to be killed. Its wishes stand if the folder has a new step."""
        before = len(ta.log())

        def run():
            with suppress(UserError):  # a refusal must change nothing
                command()

        if may_be_killed and self.random.random() < 0.15:
            killed(run, self.random.randrange(5))
        else:
            run()
        for step in ta.log()[before:]:
            old = dict(ta.turns)
            if step.text.startswith("Edited"):
                ta.turns[ta.unread], ta.unread = 1, None
            else:
                ta.turns |= dict.fromkeys(wishes, 1) | (turns(step) if turns else {})
            ta.steps[step.id] = step, old, dict(ta.turns)
            ta.ever |= ta.turns.keys()

    def wish(self, ta, thing, value):
        return Wish(thing, value, ta.standing() | {ta.unread})

    def points(self):
        """No two are the same, so a mark that lands in the wrong place is noticed."""
        return next(self.numbers) / 100

    def submit(self, _):
        number, choose, n = self.random.randrange(3), self.random.choice, len(self.site)
        day = 20 + n // 5
        file = brightspace(number, NAMES[number], f"Sep {day}, 2024 1{n:02} PM")
        answers = choose([1, 2]), choose([3, 5]), choose(["", "So.", "Since."])
        self.site.append(Attempt(STUDENTS[number], file, day, *answers))

    def grade(self, ta):
        some = self.random.sample(self.site, self.random.randint(0, len(self.site)))
        new = [a for a in some if a not in ta.attempts(a.student)]
        wishes = [self.wish(ta, ("attempt", a.student), a) for a in new]
        self.do(
            ta, lambda: ta.week.grade({a.file: work(a.odds, a.bayes, a.why) for a in some}), wishes
        )

    def remove(self, ta):
        student, back = self.random.choice(STUDENTS), self.random.random() < 0.4
        chosen = [a for a in ta.attempts(student) if (a not in ta.counting(student)) == back]
        wishes = [self.wish(ta, ("removed", a), not back) for a in chosen[-1:]]
        self.do(ta, lambda: commands.remove(ta.week.out, student, True, back), wishes)

    def policy(self, ta):
        student, points = self.random.choice(STUDENTS), self.points()
        thing, value, change = self.random.choice(
            [
                (("adjustment", student), points, {"adjust": [(student, str(points))]}),
                (("everyone",), 1 + points, {"everyone": [("odds", str(1 + points))]}),
                (("penalty",), 10 * points, {"due": "2024-09-20", "late_penalty": 100 * points}),
            ]
        )
        self.do(ta, lambda: commands.policy(ta.week.out, **change), [self.wish(ta, thing, value)])

    def mark_on_the_page(self, ta):
        if shown := self.export(ta):
            attempt, subject = self.random.choice([*shown.values()]), self.random.choice(SUBJECTS)
            marks = {attempt.student.partition("#")[2]: Mark(points := self.points())}

            def give():
                with opened(ta.week.out) as book:
                    actions.give(book, subject, marks)

            thing = "mark", attempt.student, subject, attempt.about(subject)
            self.do(ta, give, [self.wish(ta, thing, points)])

    def mark_in_excel(self, ta):
        """One cell, in the newest copy or an older one, whose rows may be sorted."""
        self.export(ta)
        is_old = self.random.random() < 0.4
        rows, shown, saw = self.random.choice(ta.copies) if is_old else ta.copies[-1]
        if not shown:
            return
        attempt, subject = self.random.choice([*shown.values()]), self.random.choice(SUBJECTS)
        place, rows = {"student": attempt.student, "question": subject}, [*map(dict, rows)]
        if not (row := next((row for row in rows if place.items() <= row.items()), None)):
            # Nothing in an empty file says how old it is, and a removed student's row is refused.
            if is_old and not (rows and ta.counting(attempt.student)):
                return
            rows.append(row := place | {"version": ""})
        if row.get("status", "").startswith("not used"):
            return
        row["mark"] = points = self.points()
        self.random.shuffle(rows)
        write_rows(ta.week.marks, rows)
        ta.unread = Wish(("mark", attempt.student, subject, attempt.about(subject)), points, saw)
        self.unclear |= {attempt.student} if is_old else set()

    def save_an_old_copy(self, ta):
        self.export(ta)
        if rows := self.random.choice(ta.copies)[0]:
            write_rows(ta.week.marks, rows)

    def merge(self, ta):
        other = self.tas[ta is self.tas[0]]
        self.export(other)
        newer = {w: turns for w, turns in other.turns.items() if turns > ta.turns.get(w, 0)}
        self.do(ta, lambda: commands.merge(ta.week.out, other.week.out), turns=lambda _: newer)

    def merge_a_file(self, ta):
        other = self.tas[ta is self.tas[0]]
        self.export(other)
        self.export(ta)
        rows = [row for row in read_rows(other.week.marks) if row["mark"] != "conflict"]
        if any(row["status"].startswith("changed") for row in rows):
            return
        shown = {float(row["mark"]) for row in rows if row["mark"]}
        taken = {wish.value for wish in ta.standing() if wish.thing[0] == "mark"}
        new = [
            w
            for w in other.standing() - ta.ever
            if w.thing[0] == "mark" and w.value in shown - taken
        ]
        self.unclear |= {wish.thing[1] for wish in new}
        copies = [Wish(wish.thing, wish.value, wish.saw | {wish}) for wish in new]
        self.do(ta, lambda: commands.merge(ta.week.out, other.week.marks), copies)

    def undo(self, ta):
        """The last command, or else an earlier one of their own."""
        if not ta.steps:
            return
        step, before, after = last = [*ta.steps.values()][-1]
        number = None
        if self.random.random() < 0.3:
            plain = [each for each in ta.steps.values() if not (each[0].is_merge or each[0].undoes)]
            step, before, after = self.random.choice(plain or [last])
            number = step.number
        changed = [wish for wish in {*before, *after} if before.get(wish, 0) != after.get(wish, 0)]

        def turns(_):
            root = step
            while root.undoes:
                root = ta.steps[root.undoes][0]
            if root.is_merge:  # that takes back nothing of the other TA's
                return {wish: before.get(wish, 0) for wish in changed}
            return {wish: ta.turns[wish] + 1 for wish in changed}

        self.do(ta, lambda: commands.undo(ta.week.out, number), turns=turns)

    def export(self, ta):
        """Checks every grade. Returns the attempt that counts for each student."""
        if ta.unread:
            self.do(ta, lambda: commands.history(ta.week.out), may_be_killed=False)
        assert not ta.unread
        rows = {row["student"]: row for row in read_rows(ta.week.export())}
        assert set(rows) == {student for student in STUDENTS if ta.counting(student)}
        shown = {}
        for student, row in rows.items():
            attempts = ta.counting(student)
            [shown[student]] = (a for a in attempts if a.file == f"{row['file']}/hw.ipynb")
            totals = {attempt: self.total(ta, attempt) for attempt in attempts}
            total = totals[shown[student]]
            marked = {w.thing[2:] for w in ta.standing() if w.thing[:2] == ("mark", student)}
            if not ta.values("penalty"):
                assert shown[student] == attempts[-1]
            elif not marked and None not in totals.values():
                assert total == max(totals.values())
            is_clear = student not in self.unclear and (
                len(attempts) == 1 or not ta.values("penalty")
            )
            is_clear &= all(about == shown[student].about(subject) for subject, about in marked)
            if row["total"] or (is_clear and total is not None):
                assert row["total"] and float(row["total"]) == total, row
                self.exported += 1
            else:
                assert row["status"] != "graded"
        ta.copies.append((read_rows(ta.week.marks), shown, ta.standing()))
        return shown

    def total(self, ta, attempt):
        """None if the people concerned have not agreed on one, or have yet to mark it."""

        def agreed(default, *thing):
            values = ta.values(*thing) or {default}
            return values.pop() if len(values) == 1 else None

        def mark(subject, default):
            return agreed(default, "mark", attempt.student, subject, attempt.about(subject))

        least, rate = agreed(0, "everyone"), agreed(0, "penalty")
        adjustment, total = agreed(0, "adjustment", attempt.student), mark("total", "not set")
        parts = [mark("bayes", attempt.bayes), mark("written_why", None if attempt.why else 0)]
        if None in (least, rate, adjustment, total) or (total == "not set" and None in parts):
            return None
        if total == "not set":
            total = max(0, max(attempt.odds, least) + sum(parts) - rate * (attempt.day - 20))
        return round(total + adjustment, 2)


# Each of the last five once found a fault.
SLOW = [
    pytest.param(seed, marks=pytest.mark.slow) for seed in (*range(2, 12), 23, 88, 109, 186, 200)
]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="kills a forked process")
@pytest.mark.parametrize("seed", [0, 1, *SLOW])
def test_every_exported_grade_is_what_people_meant(week, seed, monkeypatch):
    monkeypatch.setattr("graders.staff.publish.write_pages", lambda book: None)  # for speed
    model = Model(week, Random(seed))
    acts = [model.submit, model.grade, model.mark_on_the_page, model.mark_in_excel, model.undo] * 2
    acts += [model.remove, model.policy, model.merge, model.merge_a_file, model.save_an_old_copy]
    for act in model.random.choices([*acts, model.mark_in_excel], k=60):
        act(model.random.choice(model.tas))
    for ta in model.tas:
        model.export(ta)
    assert model.exported
