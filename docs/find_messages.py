"""Finding every error and warning in the syntax tree of the source.

A code may be a literal, a choice of literals, a row of a literal table, or a parameter of a function whose
callers give one. Anything else raises `Untold`, so that no code is left out unseen.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

Function = ast.FunctionDef | ast.AsyncFunctionDef
Texts = dict[str, str]  # what some names are known to hold


class Untold(Exception):
    """The source makes a message whose code cannot be told without running it."""


@dataclass(frozen=True)
class Place:
    file: Path
    path: tuple[ast.AST, ...]  # from the module down to a node

    def untold(self) -> Untold:
        node = self.path[-1]
        return Untold(f"{self.file}:{node.lineno}: cannot tell the code of {ast.unparse(node)[:80]}")

    @cached_property
    def function(self) -> Function | None:
        return next((each for each in reversed(self.path) if isinstance(each, Function)), None)

    @property
    def parameters(self) -> list[str]:
        given = [*self.function.args.args, *self.function.args.kwonlyargs] if self.function else []
        return [each.arg for each in given if each.arg not in ("self", "cls")]

    def settings(self, name: str) -> list[tuple[ast.stmt, ast.expr]]:
        """The function's statements that set the name, or else the module's, each with its target."""
        for statements in ast.walk(self.function or ast.Pass()), self.path[0].body:
            if found := [
                (each, target)
                for each in statements
                if isinstance(each, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.For)
                for target in getattr(each, "targets", None) or [each.target]
                if any(isinstance(part, ast.Name) and part.id == name for part in ast.walk(target))
            ]:
                return sorted(found, key=lambda each: each[0].lineno)
        return []

    def text(self, node: ast.expr, known: Texts, line: int | None = None) -> str:
        """With ‹name› for what only a run would tell."""
        line = line or self.path[-1].lineno
        match node:
            case ast.Constant(value):
                return str(value)
            case ast.JoinedStr(parts):
                return "".join(self.text(each, known, line) for each in parts)
            case ast.FormattedValue(value, _, None):
                return self.text(value, known, line)
            case ast.FormattedValue() | ast.Call(ast.Name("len")) | ast.BinOp(right=ast.Constant(int())):
                return "‹number›"
            case ast.BinOp(left, ast.Add(), right):
                return self.text(left, known, line) + self.text(right, known, line)
            case ast.IfExp(_, body, other):
                return max(self.text(body, known, line), self.text(other, known, line), key=len)
            case ast.Call(_, [inner]) if " " in (text := self.text(inner, known, line)):
                return text
            case ast.Name(name) if name in known:
                return known[name]
            case ast.Name(name):
                for each, target in reversed(self.settings(name)):
                    is_plain = isinstance(each, ast.Assign | ast.AnnAssign) and isinstance(target, ast.Name)
                    if (
                        is_plain
                        and each.lineno < line
                        and " " in (text := self.text(each.value, known, each.lineno))
                    ):
                        return text
        return f"‹{_subject(node)}›"

    def rows(self, node: ast.expr) -> list[ast.expr]:
        """Each value that an expression can have."""
        match node:
            case ast.IfExp(_, body, other):
                return self.rows(body) + self.rows(other)
            case ast.Subscript(table) if isinstance(literal := self._literal(table), ast.Dict):
                return literal.values
        return [node]

    def items(self, node: ast.expr) -> list[ast.expr]:
        """What a loop over a literal table gets."""
        match self._literal(node):
            case ast.List(items) | ast.Tuple(items):
                return items
            case ast.Call(ast.Attribute(table, "items")) if isinstance(
                pairs := self._literal(table), ast.Dict
            ):
                return [ast.Tuple(list(pair)) for pair in zip(pairs.keys, pairs.values, strict=True)]
        raise self.untold()

    def _literal(self, node: ast.expr) -> ast.expr:
        found = self.settings(node.id) if isinstance(node, ast.Name) else []
        return getattr(found[0][0], "value", node) if len(found) == 1 else node


class Source:
    def __init__(self, files: Iterable[Path]) -> None:
        self.classes: list[Place] = []
        self._calls: dict[str, list[Place]] = defaultdict(list)
        self._handed_on: dict[str, Place] = {}  # names that may be called under another name
        for file in files:
            self._index(Place(file, (ast.parse(file.read_text("utf-8")),)))

    def _index(self, place: Place) -> None:
        for node in ast.iter_child_nodes(parent := place.path[-1]):
            inner = Place(place.file, (*place.path, node))
            if isinstance(node, ast.ClassDef):
                self.classes.append(inner)
            elif isinstance(node, ast.Call) and ast.unparse(node.func) != "warnings.warn":
                self._calls[_name(node.func)].append(inner)
            elif _is_handed_on(node, parent):
                self._handed_on[_name(node)] = inner
            self._index(inner)

    def messages(self, maker: str, parameters: list[str]) -> Iterator[tuple[str, str]]:
        """The code and the detail of each call of `maker`, which has parameters of those names."""
        for place, given in self._calls_of(maker, parameters):
            if "code" not in given or "detail" not in given:
                raise place.untold()
            code, detail = given["code"], given["detail"]
            is_relay = _name(code) == "code" and ast.unparse(code).replace(".code", ".detail") in ast.unparse(
                detail
            )
            if not (isinstance(code, ast.Attribute) and is_relay):  # which passes on a message made elsewhere
                for each, known in self._codes(place, code):
                    yield each, known.get("detail") or place.text(detail, known)

    def _calls_of(self, name: str, parameters: list[str]) -> Iterator[tuple[Place, dict[str, ast.expr]]]:
        if name in self._handed_on:
            raise self._handed_on[name].untold()
        for place in self._calls[name]:
            call = place.path[-1]
            yield (
                place,
                dict(zip(parameters, call.args, strict=False)) | {k.arg: k.value for k in call.keywords},
            )

    def _codes(self, place: Place, node: ast.expr) -> Iterator[tuple[str, Texts]]:
        """Each code that the node can be, with the names that are set along with it."""
        for value in place.rows(node):
            if isinstance(value, ast.Constant) and str(value.value).isidentifier():
                yield value.value, {}
            elif isinstance(value, ast.Name) and (settings := list(self._settings(place, value.id))):
                for origin, given in settings:
                    if value.id not in given:
                        raise origin.untold()
                    for code, known in self._codes(origin, given[value.id]):
                        yield code, {name: origin.text(each, known) for name, each in given.items()}
            else:
                raise place.untold()

    def _settings(self, place: Place, name: str) -> Iterator[tuple[Place, dict[str, ast.expr]]]:
        if name in place.parameters:
            calls, is_private = (
                self._calls_of(place.function.name, place.parameters),
                place.function.name[0] == "_",
            )
            yield from (each for each in calls if not is_private or each[0].file == place.file)
            return
        for each, target in place.settings(name):
            if isinstance(each, ast.AugAssign):
                raise place.untold()
            for value in place.items(each.iter) if isinstance(each, ast.For) else place.rows(each.value):
                yield place, dict(_unpacked(target, value))


def _unpacked(target: ast.expr, value: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(target, ast.Name):
        yield target.id, value
    elif isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        for pair in zip(target.elts, value.elts, strict=True):
            yield from _unpacked(*pair)


def _is_handed_on(node: ast.AST, parent: ast.AST) -> bool:
    if isinstance(node, ast.alias):
        return node.asname not in (None, node.name)
    if isinstance(parent, ast.Call):
        return _name(parent.func) == "partial" and parent.args[:1] == [node]
    is_choice = isinstance(parent, ast.Assign | ast.IfExp | ast.Dict) and _name(node)[:1].isupper()
    return is_choice and isinstance(getattr(node, "ctx", None), ast.Load)


def _name(node: ast.AST) -> str:
    return getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "name", "")


def _subject(node: ast.AST) -> str:
    """The name that says most about an expression: `names` in `a_few(sorted(names))`."""
    match node:
        case ast.Name() | ast.Attribute():
            return _name(node).strip("_").lower()
        case (
            ast.Call(_, [inner, *_])
            | ast.Call(ast.Attribute(inner))
            | ast.Subscript(inner)
            | ast.List([inner])
        ):
            return _subject(inner)
    return "…"
