"""Works out where in a notebook each answer is ready to be asked, and in what order."""

import ast
from collections.abc import Collection, Mapping
from itertools import islice

from graders.checks.model.key import Key
from graders.checks.source.program import START, Place, Program, Statement
from graders.repair.habits import set_elsewhere


def order_of(
    key: Key, program: Program, own_cells: Mapping[str, int] | None = None
) -> dict[str, Place]:
    """Each answer, with the last statement that it needs. It comes after the answers that it uses.

    With `own_cells`, what comes after an answer's own part of the notebook is not waited for.
    """
    questions = {each.id: each for each in key.autograded if each.kind.worked_out}
    rank = {id: number for number, id in enumerate(questions)}
    places: dict[str, Place] = {}
    begun: set[str] = set()

    def add(id: str) -> None:
        begun.add(id)
        code = program.before(own_cells[id] + 1) if own_cells and id in own_cells else program
        names = questions[id].names
        needed = [*(each.start for each in code.own(id)), *(code.ran.get(n, START) for n in names)]
        if questions[id].is_value:  # a statement that failed may work this time
            last = (each for name in names for each in islice(code.setting(name), 1))
            needed += [each.start for each in last]
            if any(program.ran.get(name) != code.ran.get(name) for name in names):
                needed += [
                    Place(max(code.cells) + 1)
                ]  # where in its own cell it was set is not known
        if not code.ran.keys() & names:  # it may be there under another name
            needed += [Place(fix.place.cell + 1) for fix in set_elsewhere(code, id)]
        if max(needed) == START:  # it is not answered, so it takes its place in the lesson
            needed += [places.get(other, START) for other in questions if rank[other] < rank[id]][
                -1:
            ]
        for other in sorted(code.uses(id, directly=True) & rank.keys(), key=rank.__getitem__):
            is_later = rank[other] > rank[id]
            if is_later and (not code.definitions(other) or id in code.uses(other)):
                continue
            if other not in begun:
                add(other)
            # A value is worked out where it stands, but a function can wait for what it calls.
            needed += [] if questions[id].is_value else [places.get(other, START)]
        places[id] = max(needed)

    for id in questions:
        if id not in begun:
            add(id)
    return dict(sorted(places.items(), key=lambda each: each[1]))


def needs_a_new_process(program: Program, key: Key, ids: Collection[str]) -> bool:
    """It does not for functions that only call functions: nothing was computed from an answer."""
    return any(
        key.question(id).is_value or not all(map(_only_defines, program.behind(id))) for id in ids
    )


def _only_defines(statement: Statement) -> bool:
    match statement.node:
        case None | ast.Import() | ast.ImportFrom():
            return True
        case ast.FunctionDef(args=arguments, decorator_list=[]):
            defaults = [*arguments.defaults, *filter(None, arguments.kw_defaults)]
            return all(isinstance(each, ast.Constant) for each in defaults)
    return False
