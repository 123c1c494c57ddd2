"""What someone who copies a submission might do to hide it. None changes what the code does."""

import ast
import builtins
import random
from collections.abc import Callable, Collection, Iterator

import numpy as np

Files = dict[str, str]
Trees = dict[str, ast.Module]
Disguise = Callable[[Trees, Collection[str], random.Random], None]

DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
LIBRARY = (builtins, np, np.linalg, np.ndarray, np.random.Generator, list, dict, set, str)
COMMENTS = ["work this out first", "see the lecture notes", "checked by hand", "main step", "TODO"]
DEAD_LINES = [
    "{name} = {number}",
    "{name} = [{number}] * 2",
    "{name} = len(str({number})) + 1",
    "{name} = {{'step': {number}}}",
    "assert {number} >= 0",
    "if False:\n    print('debug', {number})",
    "for {name} in range(0):\n    pass",
]


def disguised(
    files: Files, steps: list[Disguise], fixed: Collection[str], rng: random.Random
) -> Files:
    """Every copy is laid out afresh, and has new comments in place of the old."""
    trees = _parsed(files)
    for step in steps:
        step(trees, fixed, rng)
    return {name: _commented(tree, rng) for name, tree in trees.items()}


def rename(trees: Trees, fixed: Collection[str], rng: random.Random) -> None:
    """Variables, parameters, helpers, classes, methods and fields."""
    nodes = _nodes(trees)
    own = {node.name for node in nodes if isinstance(node, DEFINITIONS)}
    bound = own | {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    fields = {
        n.attr for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)
    }
    for node in nodes:
        if isinstance(node, ast.ClassDef):
            fields |= {name for member in node.body for name in _bound_by(member)}
    kept = {*fixed, *dir(builtins), *(name.removesuffix(".py") for name in trees)}
    library = {name for owner in LIBRARY for name in dir(owner)}
    starred = any(isinstance(node, ast.alias) and node.name == "*" for node in nodes)
    kept |= library if starred else library & {getattr(node, "attr", "") for node in nodes}
    kept |= library & fields
    kept |= {n.value for n in nodes if isinstance(n, ast.Constant) and n.value in fields}
    kept |= {node.arg for node in nodes if isinstance(node, ast.keyword) and node.arg}
    kept |= {n.asname or n.name for n in nodes if isinstance(n, ast.alias) and n.name not in own}
    free = sorted(name for name in (bound | fields) - kept if not name.startswith("__"))
    new = {name: _fresh_name(rng) for name in free}
    for node in nodes:
        if isinstance(node, ast.Global | ast.Nonlocal):
            node.names = [new.get(name, name) for name in node.names]
        for field in "id", "arg", "name", "asname", "attr":
            name = getattr(node, field, None)
            if name in new and (field != "attr" or name in fields | own):
                setattr(node, field, new[name])


def reorder(trees: Trees, fixed: Collection[str], rng: random.Random) -> None:
    """Shuffle each run of neighbouring functions."""
    for node in _nodes(trees):
        if isinstance(node, ast.Module | ast.ClassDef):
            runs: list[list[ast.stmt]] = [[]]
            for statement in node.body:
                if isinstance(statement, ast.FunctionDef) and not statement.decorator_list:
                    runs[-1].append(statement)
                else:
                    runs += [statement], []
            node.body = [statement for run in runs for statement in rng.sample(run, len(run))]


def add_dead_lines(trees: Trees, fixed: Collection[str], rng: random.Random) -> None:
    """About one for every two statements of a function."""
    for block in list(_blocks(trees)):
        for at in reversed(range(len(block))):
            if rng.random() < 0.5:
                line = rng.choice(DEAD_LINES).format(
                    name=_fresh_name(rng), number=rng.randrange(99)
                )
                block[at:at] = ast.parse(line).body


def rewrite(trees: Trees, fixed: Collection[str], rng: random.Random) -> None:
    """Mirror comparisons, swap factors, turn if and else around, and name parts of expressions."""
    mirrored = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
    for node in _nodes(trees):
        match node:
            case ast.Compare(left, [op], [right]) if type(op) in mirrored:
                node.left, node.ops, node.comparators = right, [mirrored[type(op)]()], [left]
            case ast.BinOp(left, ast.Mult(), right):
                node.left, node.right = right, left
            case ast.If(test, body, [_, *_] as orelse):
                node.test, node.body, node.orelse = ast.UnaryOp(ast.Not(), test), orelse, body
    for block in list(_blocks(trees)):
        for at, statement in reversed(list(enumerate(block))):
            name = ast.Name(_fresh_name(rng), ast.Load())
            match statement:
                case ast.Assign(value=ast.BinOp(left=ast.BinOp() | ast.Call()) as whole):
                    part, whole.left = whole.left, name
                case ast.Return(ast.expr() as part):
                    statement.value = name
                case _:
                    continue
            block[at:at] = ast.parse(f"{name.id} = {ast.unparse(part)}").body


def edit(trees: Trees, fixed: Collection[str], rng: random.Random) -> None:
    """Change one live statement in five, in a way that the comparison does not undo."""
    for node in _nodes(trees):
        if isinstance(node, ast.Assign | ast.Return) and node.value and rng.random() < 0.2:
            node.value = ast.parse(f"[({ast.unparse(node.value)})][0]", mode="eval").body


def grafted(
    host: Files, source: Files, functions: Collection[str], fixed: Collection[str]
) -> Files:
    """The host's work, with these functions of the source and whatever of its own they need."""
    ours, theirs = _parsed(host), _parsed(source)
    statements = [(file, node) for file, tree in theirs.items() for node in tree.body]
    needed, taken = set(functions), list[tuple[str, ast.stmt]]()
    while more := [
        (file, node)
        for file, node in statements
        if (file, node) not in taken and _is_needed(node, needed, set(fixed) - set(functions))
    ]:
        taken += more
        for part in (part for _, node in more for part in ast.walk(node)):
            needed |= {getattr(part, field, "") for field in ("id", "attr", "name")}
    for tree in ours.values():
        tree.body = [
            node for node in tree.body if not _is_needed(node, set(functions), set(), False)
        ]
    for file, node in filter(taken.__contains__, statements):
        ours.setdefault(file, ast.Module([], [])).body.append(node)
    return {name: ast.unparse(tree) + "\n" for name, tree in ours.items()}


def _is_needed(node: ast.stmt, needed: set[str], kept: set[str], imports: bool = True) -> bool:
    if isinstance(node, ast.Import | ast.ImportFrom):
        names = {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
        return imports and bool(names & (needed | {"*"}))
    return bool(set(_bound_by(node)) & (needed - kept))


def _bound_by(node: ast.stmt) -> list[str]:
    if isinstance(node, DEFINITIONS):
        return [node.name]
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return [
            n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        ]
    return []


def _commented(tree: ast.Module, rng: random.Random) -> str:
    for node in ast.walk(tree):
        if isinstance(node, (ast.Module, *DEFINITIONS)) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
    indent, lines = " " * rng.choice([2, 3, 4]), []
    for line in ast.unparse(tree).split("\n"):
        margin = indent * ((len(line) - len(line.lstrip())) // 4)
        if line and rng.random() < 0.2:
            lines += ["", f"{margin}# {rng.choice(COMMENTS)}"]
        lines.append(margin + line.lstrip())
    return "\n".join(lines) + "\n"


def _parsed(files: Files) -> Trees:
    return {name: ast.parse(text) for name, text in files.items()}


def _nodes(trees: Trees) -> list[ast.AST]:
    return [node for tree in trees.values() for node in ast.walk(tree)]


def _blocks(trees: Trees) -> Iterator[list[ast.stmt]]:
    for node in _nodes(trees):
        if isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If):
            if isinstance(node, ast.FunctionDef) and ast.get_docstring(node):
                node.body = node.body[1:] or [ast.Pass()]
            yield node.body


def _fresh_name(rng: random.Random) -> str:
    return f"{rng.choice(['val', 'tmp', 'item', 'res', 'cur'])}_{rng.randrange(16**5):x}"
