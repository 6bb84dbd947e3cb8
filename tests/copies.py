"""Disguises code as a student who copied it might."""

import ast


def disguised(source):
    """With other names for its variables, another layout, no comments and a new docstring."""
    try:
        tree = ast.parse(source)
    except SyntaxError:
        return source
    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        nodes = list(ast.walk(function))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        own = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        own -= {node.arg for node in nodes if isinstance(node, ast.arg)}
        for node in names:
            node.id = f"my_{node.id}" if node.id in own else node.id
        function.body.insert(0, ast.Expr(ast.Constant("My own work.")))
    return f"# my answer\n{ast.unparse(tree)}"


def reworded(source, rng):
    """With a word added after one in every twelve."""
    head, _, text = source.partition("=")
    words = [
        f"{word} really" if word.isalpha() and rng.random() < 1 / 12 else word
        for word in text.split(" ")
    ]
    return f"{head}={' '.join(words)}"
