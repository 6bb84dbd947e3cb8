"""Makes wrong solutions by machine: each differs from a right one by one small change."""

import ast

SWAPS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
PAIRS = [
    ("min", "max"),
    ("sf", "cdf"),
    ("pmf", "cdf"),
    ("ppf", "isf"),
    ("argmax", "argmin"),
    ("any", "all"),
    ("ft", "fta"),
    ("cum_ft", "cum_fta"),
    ("std", "var"),
    ("sum", "mean"),
]
CONFUSED = dict(PAIRS) | {b: a for a, b in PAIRS}


def mutants(source):
    """Each distinct mutant's source."""
    tree = ast.parse(source)
    for node in ast.walk(tree):  # no behaviour depends on these
        if isinstance(node, ast.arg):
            node.annotation = None
        if isinstance(node, ast.FunctionDef):
            node.returns = None
    parameters = sorted(
        {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)} - {"self"}
    )
    messages = {id(n) for r in ast.walk(tree) if isinstance(r, ast.Raise) for n in ast.walk(r)}
    found = {}
    for parent in list(ast.walk(tree)):
        for name, child in ast.iter_fields(parent):
            holder, slots = (
                (child, range(len(child))) if isinstance(child, list) else (vars(parent), [name])
            )
            for slot in slots if id(parent) not in messages else ():
                original = holder[slot]
                for holder[slot] in changes(original, parameters):
                    found[ast.unparse(tree)] = None
                holder[slot] = original
    found.pop(ast.unparse(tree), None)
    return list(found)


def changes(node, parameters):
    yield from (swap() for swap in SWAPS.get(type(node), []))
    match node:
        case ast.Constant(value=int(number) | float(number)):
            others = {number + 1, number - 1, number * 2, *([number * 1.02] if number % 1 else [])}
            yield from (
                ast.parse(repr(other), mode="eval").body for other in sorted(others - {number})
            )
        case ast.Constant(value=str(word)) if word in CONFUSED:
            yield ast.Constant(CONFUSED[word])
        case ast.Name(id=name, ctx=ast.Load()):
            others = parameters if name in parameters else [CONFUSED.get(name, name)]
            yield from (ast.Name(other) for other in others if other != name)
        case ast.Attribute(attr=name) if name in CONFUSED:
            yield ast.Attribute(node.value, CONFUSED[name])
        case ast.BinOp():
            yield from (node.left, node.right)
        case ast.UnaryOp():
            yield node.operand
        case ast.IfExp():
            yield from (node.body, node.orelse)
        case ast.If(orelse=[]):
            yield ast.Pass()
        case ast.Call(args=[first, *rest]):
            yield from node.args
            if rest:
                yield ast.Call(node.func, [rest[0], first, *rest[1:]], node.keywords)
