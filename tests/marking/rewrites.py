"""Notebooks with several slips, and other ways to write them that behave the same."""

import ast
from functools import cache

from graders.authoring.lesson import filled_in
from graders.demo.made_up import right_answers
from graders.intake.files import upload_of
from tests.bench.mutants import mutants


def worked(key):
    return [q for q in key.autograded if q.kind.worked_out and q.kind.one_right_value]


@cache
def slips_of(solution):
    return mutants(solution)


def with_slips(key, random, count):
    """Each slip is in a function, by its question. Those that others build on come first."""
    functions = [q for q in worked(key) if not q.is_value and "class " not in q.solution]
    used = {id for question in key.questions for id in question.builds_on}
    chosen = sorted(functions, key=lambda q: random.random() - 0.4 * (q.id in used))[:count]
    return {q.id: random.choice(slips_of(q.solution)) for q in chosen}


def graded(engine, key, answers, module=""):
    files = [upload_of("hw.ipynb", filled_in(key, right_answers(key) | answers))]
    result = engine.grade(key, files + [upload_of("mine.py", module)] * bool(module))
    assert not result.held and not result.flags, (result.traceback, result.flags)
    return result


def rewritten(key, answers, random):
    """The answers, each written another way, and the text of the student's own module."""
    answers, module, new = right_answers(key) | answers, [], {}
    for question in worked(key):
        id, code = question.id, answers[question.id]
        ways = VALUE_REWRITES if question.is_value else FUNCTION_REWRITES
        for rewrite in random.sample(ways, 2) if "class " not in code else ():
            code = rewrite(id, code)
        new[id] = code
        # A module sees only its own names, so all that the function calls must be there too.
        can_move = not question.is_value and all(
            f"def {x}" in "".join(module) for x in question.builds_on
        )
        if can_move and random.random() < 0.4:
            module.append(code)
            new[id] = random.choice([f"from mine import {id}", f"import mine\n{id} = mine.{id}"])
    imports = [line for line in key.setup.split("\n") if line.startswith(("import ", "from "))]
    new = answers | new
    if random.random() < 0.3:  # all in one cell
        ids = [q.id for q in key.autograded]
        new |= dict.fromkeys(ids, "") | {ids[0]: "\n".join(new[id] for id in ids)}
    return new, "\n".join([*imports, *module]) if module else ""


def renamed(id, code, prefix="my"):
    tree = ast.parse(code)
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        nodes = list(ast.walk(function))
        own = {node.arg for node in nodes if isinstance(node, ast.arg)}
        own |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        for node in nodes:
            for field in ("id", "arg"):
                if getattr(node, field, None) in own and not isinstance(node, ast.keyword):
                    setattr(node, field, f"{prefix}_{getattr(node, field)}")
    return ast.unparse(tree)


def through_a_helper(id, code):
    passing_on = f"def {id}(*args):\n    return work_out_{id}(*args)"
    return f"{code.replace(f'def {id}(', f'def work_out_{id}(')}\n{passing_on}"


def with_other_line_breaks(id, code):
    """The statements of a plain function share one line."""
    tree = ast.parse(code)
    function = tree.body[-1]
    if isinstance(function, ast.FunctionDef) and all(
        isinstance(node, ast.Assign | ast.Return | ast.Expr) for node in function.body
    ):
        body, function.body = "; ".join(map(ast.unparse, function.body)), [ast.Pass()]
        return ast.unparse(tree).removesuffix("\n    pass") + " " + body
    return code + "\n\n# Checked by hand.\n"


def beside_scratch_work(id, code):
    return f"{code}\nn, k, p = 10, 3, 0.5\nscratch = [{id} for {id} in range(3)]"


def held_in(template):
    def rewrite(id, code):
        *before, last = ast.parse(code).body
        lines = template.format(id=id, value=ast.unparse(last.value), own=f"{id}_{len(before)}")
        return "\n".join([*map(ast.unparse, before), lines])

    return rewrite


FUNCTION_REWRITES = [renamed, through_a_helper, with_other_line_breaks, beside_scratch_work]
VALUE_REWRITES = [
    held_in("{own} = {{}}; {own}.setdefault('it', {value}); {id} = {own}['it']"),
    held_in("{own} = []\nalias = {own}\nalias += [{value}]\n{id} = {own}[0]"),
    held_in("{own} = np.empty(1, object)\n{own}[0] = {value}\n{id} = {own}[0]"),
    held_in("def get_{own}():\n    global {own}\n    {own} = {value}\nget_{own}()\n{id} = {own}"),
    held_in("{own} = lambda: {value}\n{id} = {own}()"),
]
