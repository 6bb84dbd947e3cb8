"""300 made-up students on each site, from the download to the gradebook."""

import re

import pytest

from graders.demo.made_up import right_answers
from tests.commands import stat418
from tests.notebooks import text as notebook
from tests.staff.classes import put, read_rows, work, write_rows

FIRST = ["Ann", "José", "Zoë", "Wei", "Mary Jo"]
LAST = ["Lee", "Núñez", "O'Neil", "de la Cruz", "Smith-Wu", "王", "Øst"]  # each name recurs
CLASS, PDF, LATE, ABSENT = range(301), 17, 23, 300


class Brightspace:
    def files(self, n, first, last, file, latest, earlier):
        folder = f"{5000 + n}-77 - user{n} {first} {last} - Sep 20, 2024"
        files = {f"{folder} 105 PM/{file}": latest, "index.html": ""}
        return files | ({f"{folder} 1105 AM/hw.ipynb": earlier} if n % 10 == 0 else {})

    def head(self, item):
        return (
            "\ufeffOrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric "
            f"MaxPoints:5>,{item} Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator\r\n"
        )

    def row(self, n, first, last, grade):
        return f"#{n:07},#user{n},{last},{first},4,{grade},#\r\n"


class Canvas:
    def files(self, n, first, last, file, latest, earlier):
        name = "".join(filter(str.isalpha, last + first)).lower() + "_LATE" * (n == LATE)
        file = file.replace(".", "-1.") if n % 10 == 0 else file
        return {f"{name}_{5000 + n}_{90000 + n}_{file}": latest}

    def head(self, item):
        return f"Student,ID,SIS User ID,Section,Quiz (8),{item} (9)\n    Points Possible,,,,5,20\n"

    def row(self, n, first, last, grade):
        return f'"{last}, {first}",{5000 + n},{n:07},A,4,{grade}\n'


class Moodle:
    def files(self, n, first, last, file, latest, earlier):
        return {f"{first} {last}_{5000 + n}_assignsubmission_file/{file}": latest}

    def head(self, item):
        return "\ufeffIdentifier,Full name,Grade,Maximum Grade,Last modified (grade)\n"

    def row(self, n, first, last, grade):
        return f"Participant {5000 + n},{first} {last},{grade},20.00,-\n"


class Blackboard:
    def files(self, n, first, last, file, latest, earlier):
        entry = f"HW_2_user_{n}_attempt_2024-09-20-{{}}-05-59".format
        files = {
            f"{entry(13)}_{file}": latest,
            f"{entry(13)}.txt": f"Name: {first} {last} (user_{n})",
        }
        return files | ({f"{entry(11)}_hw.ipynb": earlier} if n % 10 == 0 else {})

    def head(self, item):
        return f"Last Name,First Name,Username,{item} [Total Pts: 20 Score] |664617\r\n"

    def row(self, n, first, last, grade):
        return f"{last},{first},user_{n},{grade}\r\n"


def name(n):
    return FIRST[n % len(FIRST)], LAST[n % len(LAST)]


def download(site, folder, attempt, earlier):
    files = {}
    for n in CLASS[:ABSENT]:
        file, latest = ("hw.pdf", "%PDF-1.7") if n == PDF else ("hw.ipynb", attempt(n))
        files |= site.files(n, *name(n), file, latest, earlier)
    return put(folder / "download.zip", files)


def mark(path):
    """Each answer is its student's number, which sets the mark."""
    rows = [row for row in read_rows(path) if row["question"] != "total"]
    write_rows(path, [row | {"mark": int(row["answer"]) % 3} for row in reversed(rows)])


def gradebook(site, item):
    return site.head(item) + "".join(site.row(n, *name(n), "") for n in CLASS)


def check_upload(path, item, grade):
    """Each student is known in it by their number, which is in their id or their login."""
    rows = [row for row in read_rows(path) if "Points Possible" not in row.get("Student", "")]
    assert not any(heading.startswith("Quiz") for heading in rows[0])
    [column] = (heading for heading in rows[0] if heading.startswith((item, "Grade")))
    ids = (row.get("Username") or row.get("ID") or row["Identifier"] for row in rows)
    numbers = (int(re.sub(r"\D", "", id)) % 5000 for id in ids)
    expected = {n: f"{round(grade(n), 2):g}" for n in CLASS if n not in (PDF, ABSENT)}
    assert {n: row[column] for n, row in zip(numbers, rows, strict=True)} == expected


@pytest.mark.parametrize(
    "site",
    [
        Blackboard(),
        *(pytest.param(s(), marks=pytest.mark.slow) for s in (Brightspace, Canvas, Moodle)),
    ],
)
def test_every_student_gets_their_own_grade(week, site):
    files = download(site, week.folder, lambda n: work(bayes=n / 100, why=str(n)), work(0, 0))
    week.grade_paths([files])
    mark(week.marks)
    check_upload(week.export(gradebook(site, "Odds")), "Odds", lambda n: 2 * (2 + n / 100 + n % 3))
    assert len(list(week.out.glob("feedback/*.html"))) == 300


@pytest.mark.slow
@pytest.mark.parametrize("site", [Brightspace(), Canvas()])
def test_two_real_commands(week, keys, site):
    key = keys["likelihood"]
    [written], points = key.written, sum(question.points for question in key.questions)
    concept = next(question for question in key.questions if question.options)

    def attempt(n):
        choice = concept.mistakes[0].source if n % 4 == 0 else right_answers(key)[concept.id]
        return notebook(key, **{written.id: f"{written.id} = '{n}'", concept.id: choice})

    def grade(n):
        return (points - written.points + n % 3 - concept.points * (n % 4 == 0)) * 20 / points

    stat418("grade", key.name, download(site, week.folder, attempt, "{}"), "-o", week.out)
    mark(week.marks)
    book, new = week.folder / "gradebook.csv", week.folder / "new.csv"
    book.write_bytes(gradebook(site, key.name).encode())
    stat418("export", week.out, "--gradebook", book, "-o", new)
    check_upload(new, key.name, grade)
