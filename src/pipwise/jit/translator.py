"""Translates the source of a kernel into LLVM's text form.

Generated kernels may also use `label("name")` and `goto("name")`. A function whose name starts with an underscore is
private to the kernel, and one whose name starts with two is always inlined.
"""

import ast
import struct
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

_ELEMENTS = {"U8": "i8", "I32": "i32", "F64": "double"}
_SCALARS = {"int": "i64", "float": "double", "bool": "i1", "None": "void"}
_WHOLE = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"}
_WHOLE |= {ast.LShift: "shl", ast.RShift: "ashr", ast.FloorDiv: "sdiv", ast.Mod: "srem"}
_REAL = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
_TESTS = {ast.Eq: ("eq", "oeq"), ast.NotEq: ("ne", "une"), ast.Lt: ("slt", "olt"), ast.LtE: ("sle", "ole")}
_TESTS |= {ast.Gt: ("sgt", "ogt"), ast.GtE: ("sge", "oge")}

# Arrays of different types never overlap, nor do they overlap structs. Saying so lets LLVM keep values in registers.
_ALIASING = {"i8": 10, "i32": 11, "double": 12, "i64": 13, "ptr": 14}
_INTRINSICS = ["declare double @llvm.fabs.f64(double)", "declare void @llvm.prefetch.p0(ptr, i32, i32, i32)"]
_METADATA = ['!0 = !{!"kernel"}', *_INTRINSICS] + [
    f'!{tag + 10} = !{{!"{kind}", !0, i64 0}}\n!{tag} = !{{!{tag + 10}, !{tag + 10}, i64 0}}'
    for kind, tag in _ALIASING.items()
]


class Value(NamedTuple):
    kind: str
    text: str


class Translated(NamedTuple):
    """One function."""

    signature: str
    body: str
    callees: list[str]


Functions = dict[str, Translated]


def translate(sources: Sequence[str], constants: Mapping[str, int | float]) -> Functions:
    """The functions that the kernel needs. `constants` gives the names that its sources import."""
    module = _Module([node for source in sources for node in _parsed(source)], dict(constants))
    return {name: _Function(module, module.functions[name]).translated() for name in module.used}


def whole(functions: Functions) -> str:
    """One LLVM module with all the functions."""
    return "\n".join([*(_definition(name, each, name.startswith("_")) for name, each in functions.items()), *_METADATA])


def apart(functions: Functions) -> list[str]:
    """An LLVM module for each function that is not inlined. Each depends on the others by their signatures alone."""
    return [_alone(name, functions) for name in functions if not name.startswith("__")]


def _alone(name: str, functions: Functions) -> str:
    lines, needed = [], [name]
    for each in needed:  # It grows as the callees are met.
        if each == name or each.startswith("__"):
            lines.append(_definition(each, functions[each], each != name))
            needed += [callee for callee in functions[each].callees if callee not in needed]
        else:
            lines.append(f"declare {functions[each].signature}")
    return "\n".join([*lines, *_METADATA])


def _definition(name: str, function: Translated, is_private: bool) -> str:
    linkage, inlining = "internal " * is_private, "alwaysinline" * name.startswith("__")
    return f"define {linkage}{function.signature} {inlining} {{\n{function.body}\n}}"


@lru_cache(maxsize=32)
def _parsed(source: str) -> list[ast.stmt]:
    return ast.parse(source).body


def _machine_type(kind: str) -> str:
    return _SCALARS.get(kind, "ptr")


class _Module:
    def __init__(self, body: list[ast.stmt], constants: dict[str, int | float]) -> None:
        self.constants = constants
        self.functions = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
        self.used = [name for name in self.functions if not name.startswith("_")]
        """The public functions, and then each that one of them calls. It grows as they are translated."""
        self.structs = {
            node.name: {
                ast.unparse(field.target): _annotation(field.annotation)
                for field in node.body
                if isinstance(field, ast.AnnAssign)
            }
            for node in body
            if isinstance(node, ast.ClassDef)
        }


class _Function:
    def __init__(self, module: _Module, node: ast.FunctionDef) -> None:
        self.module = module
        self.node = node
        self.variables: dict[str, str] = {}
        self.lines: list[str] = []
        self.loops: list[tuple[str, str]] = []
        self.numbers = count()
        self.callees: list[str] = []

    def translated(self) -> Translated:
        node = self.node
        parameters = [(each.arg, _annotation(each.annotation)) for each in node.args.args]
        for name, kind in parameters:
            self.assign(ast.Name(name), Value(kind, f"%given.{name}"))
        self.block(node.body)
        returns = _machine_type(_annotation(node.returns))
        signature = ", ".join(f"{_machine_type(kind)} %given.{name}" for name, kind in parameters)
        slots = [f"%var.{name} = alloca {_machine_type(kind)}" for name, kind in self.variables.items()]
        ending = "ret void" if returns == "void" else "unreachable"
        body = "\n".join([*slots, *self.lines, ending])
        return Translated(f"{returns} @kernel.{node.name}({signature}) nounwind", body, self.callees)

    def emit(self, kind: str, instruction: str) -> Value:
        name = f"%t{next(self.numbers)}"
        self.lines.append(f"{name} = {instruction}")
        return Value(kind, name)

    def labels(self, many: int) -> list[str]:
        return [f"b{next(self.numbers)}" for _ in range(many)]

    def leave(self, instruction: str, then: str = "") -> None:
        """End the block, and start the one called `then`, or one that nothing reaches."""
        self.lines += [instruction, f"{then or self.labels(1)[0]}:"]

    def jump(self, target: str, then: str = "") -> None:
        self.leave(f"br label %{target}", then)

    # Statements.

    def block(self, body: list[ast.stmt]) -> None:
        for node in body:
            self.statement(node)

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                for target, value in zip(targets, [self.value(each) for each in values], strict=True):
                    self.assign(target, value)
            case ast.Assign(targets, given):
                value = self.value(given)
                for target in targets:
                    self.assign(target, value)
            case ast.AugAssign(target, sign, given):
                self.assign(target, self.arithmetic(sign, self.value(target), self.value(given)))
            case ast.If(test, body, otherwise):
                yes, no, done = self.labels(3)
                self.branch(test, yes, no, yes)
                self.block(body)
                self.jump(done, no)
                self.block(otherwise)
                self.jump(done, done)
            case ast.While(test, body, []):
                self.loop(test, body, [])
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), ends), body, []):
                start, stop = [self.value(end) for end in [ast.Constant(0), *ends][-2:]]
                self.assign(ast.Name(name), start)
                self.assign(end := ast.Name(f"end{next(self.numbers)}"), stop)
                step = ast.AugAssign(ast.Name(name), ast.Add(), ast.Constant(1))
                self.loop(ast.Compare(ast.Name(name), [ast.Lt()], [end]), body, [step])
            case ast.Break() | ast.Continue():
                self.jump(self.loops[-1][isinstance(node, ast.Break)])
            case ast.Return(None):
                self.leave("ret void")
            case ast.Return(ast.expr() as given):
                self.leave(f"ret {self.typed(self.value(given), _annotation(self.node.returns))}")
            case ast.Expr(ast.Call(ast.Name("label" | "goto" as word), [ast.Constant(str(name))])):
                self.jump(f"to.{name}", f"to.{name}" * (word == "label"))
            case ast.Expr(ast.Call(ast.Name("prefetch"), [items, index])):
                item = self.offset(items, index, "")
                self.lines.append(f"call void @llvm.prefetch.p0(ptr {item.text}, i32 0, i32 3, i32 1)")
            case ast.Expr(ast.Call() as call):
                self.value(call)
            case ast.Expr(ast.Constant()) | ast.Pass():
                pass
            case _:
                raise SyntaxError(f"a kernel cannot contain {ast.unparse(node)}")

    def loop(self, test: ast.expr, body: list[ast.stmt], step: list[ast.stmt]) -> None:
        head, turn, again, done = self.labels(4)
        self.jump(head, head)
        self.branch(test, turn, done, turn)
        self.loops.append((again, done))
        self.block(body)
        self.loops.pop()
        self.jump(again, again)
        self.block(step)
        self.jump(head, done)

    def branch(self, test: ast.expr, yes: str, no: str, then: str) -> None:
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                self.branch(operand, no, yes, then)
            case ast.BoolOp(word, [*firsts, last]):
                for part, onward in zip(firsts, self.labels(len(firsts)), strict=True):
                    self.branch(part, *((yes, onward) if isinstance(word, ast.Or) else (onward, no)), onward)
                self.branch(last, yes, no, then)
            case _:
                self.leave(f"br {self.typed(self.value(test), 'bool')}, label %{yes}, label %{no}", then)

    def assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            kind = self.variables.setdefault(target.id, value.kind)
            self.lines.append(f"store {self.typed(value, kind)}, ptr %var.{target.id}")
            return
        kind, stored, place = self.place(target)
        text = self.typed(value, kind)
        if stored in ("i8", "i32"):
            text = f"{stored} {self.emit(kind, f'trunc {text} to {stored}').text}"
        self.lines.append(f"store {text}, ptr {place}, !tbaa !{_ALIASING[stored]}")

    # Expressions.

    def place(self, node: ast.expr) -> tuple[str, str, str]:
        """The kind of an item or a field, its type in memory, and its address."""
        if isinstance(node, ast.Attribute):
            home = self.value(node.value)
            fields = self.module.structs[home.kind]
            kind, offset = fields[node.attr], list(fields).index(node.attr)
            return kind, _machine_type(kind), self.emit("", f"getelementptr i64, ptr {home.text}, i64 {offset}").text
        assert isinstance(node, ast.Subscript)
        item = self.offset(node.value, node.slice)
        return "float" if item.kind == "F64" else "int", _ELEMENTS[item.kind], item.text

    def offset(self, items: ast.expr, index: ast.expr, promise: str = "inbounds") -> Value:
        base, position = self.value(items), self.typed(self.value(index), "int")
        return self.emit(base.kind, f"getelementptr {promise} {_ELEMENTS[base.kind]}, ptr {base.text}, {position}")

    def convert(self, value: Value, kind: str) -> Value:
        conversions = {
            ("bool", "int"): "zext i1 {} to i64",
            ("bool", "float"): "uitofp i1 {} to double",
            ("int", "float"): "sitofp i64 {} to double",
            ("int", "bool"): "icmp ne i64 {}, 0",
            ("float", "bool"): "fcmp une double {}, 0.0",
        }
        return value if value.kind == kind else self.emit(kind, conversions[value.kind, kind].format(value.text))

    def typed(self, value: Value, kind: str) -> str:
        return f"{_machine_type(kind)} {self.convert(value, kind).text}"

    def value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(int() | float() as number):
                return _constant(number)
            case ast.Name(name) if name in self.variables:
                return self.emit(self.variables[name], f"load {_machine_type(self.variables[name])}, ptr %var.{name}")
            case ast.Name(name):
                return _constant(self.module.constants[name])
            case ast.Attribute() | ast.Subscript():
                kind, stored, place = self.place(node)
                loaded = self.emit(kind, f"load {stored}, ptr {place}, !tbaa !{_ALIASING[stored]}")
                widen = {"i8": "zext", "i32": "sext"}.get(stored)
                return self.emit(kind, f"{widen} {stored} {loaded.text} to i64") if widen else loaded
            case ast.UnaryOp(ast.USub(), operand):
                return self.arithmetic(ast.Sub(), _constant(0), self.value(operand))
            case ast.BinOp(left, sign, right):
                return self.arithmetic(sign, self.value(left), self.value(right))
            case ast.Compare(ast.Name() as left, [ast.In()], [ast.Tuple(options)]):
                return self.value(ast.BoolOp(ast.Or(), [ast.Compare(left, [ast.Eq()], [each]) for each in options]))
            case ast.Compare(left, [sign], [right]):
                return self.compare(type(sign), self.value(left), self.value(right))
            case ast.BoolOp() | ast.UnaryOp(ast.Not()):
                return self.value(ast.IfExp(node, ast.Constant(True), ast.Constant(False)))
            case ast.IfExp(test, first, second):
                result = ast.Name(f"either{next(self.numbers)}")
                self.statement(ast.If(test, [ast.Assign([result], first)], [ast.Assign([result], second)]))
                return self.value(result)
            case ast.Call(ast.Name("at"), [items, index]):
                return self.offset(items, index)
            case ast.Call(ast.Name(name), arguments):
                return self.call(name, [*map(self.value, arguments)])
        raise SyntaxError(f"a kernel cannot contain {ast.unparse(node)}")

    def alike(self, left: Value, right: Value) -> tuple[Value, Value]:
        kind = "float" if "float" in (left.kind, right.kind) else "int"
        return self.convert(left, kind), self.convert(right, kind)

    def arithmetic(self, sign: ast.operator, left: Value, right: Value) -> Value:
        """`//` and `%` round toward zero."""
        left, right = self.alike(self.convert(left, "float") if isinstance(sign, ast.Div) else left, right)
        instruction = (_REAL if left.kind == "float" else _WHOLE)[type(sign)]
        return self.emit(left.kind, f"{instruction} {self.typed(left, left.kind)}, {right.text}")

    def compare(self, sign: type[ast.cmpop], left: Value, right: Value) -> Value:
        left, right = self.alike(left, right)
        test = f"fcmp {_TESTS[sign][1]}" if left.kind == "float" else f"icmp {_TESTS[sign][0]}"
        return self.emit("bool", f"{test} {self.typed(left, left.kind)}, {right.text}")

    def call(self, name: str, given: list[Value]) -> Value:
        if name in ("min", "max"):
            left, right = self.alike(*given)
            test, kind = self.compare(ast.Lt if name == "min" else ast.Gt, right, left), left.kind
            return self.emit(kind, f"select i1 {test.text}, {self.typed(right, kind)}, {self.typed(left, kind)}")
        if name == "abs":
            return self.emit("float", f"call double @llvm.fabs.f64({self.typed(given[0], 'float')})")
        callee = self.module.functions[name]
        if name not in self.module.used:
            self.module.used.append(name)
        if name not in self.callees:
            self.callees.append(name)
        kinds, returns = [_annotation(each.annotation) for each in callee.args.args], _annotation(callee.returns)
        arguments = ", ".join(self.typed(value, kind) for value, kind in zip(given, kinds, strict=True))
        instruction = f"call {_machine_type(returns)} @kernel.{name}({arguments})"
        if returns != "None":
            return self.emit(returns, instruction)
        self.lines.append(instruction)
        return Value("None", "")


def _annotation(node: ast.expr | None) -> str:
    assert node
    return ast.unparse(node).strip("'")


def _constant(number: int | float) -> Value:
    if isinstance(number, bool):
        return Value("bool", str(number).lower())
    if isinstance(number, float):
        return Value("float", f"0x{struct.pack('>d', number).hex()}")
    return Value("int", str(number))
