"""Random kernels whose results CUDA defines. harness.h supplies the words that they use.

Three rules keep a kernel defined, and stay true when any statement is deleted, which is what shrinking does:

- Every value and every place in the code has a Spread. A variable is assigned only from, and in, what is spread no
  wider than itself, and a jump leaves only constructs that were already as divergent as the jump.
- Warp collectives stand only where a variable holds the mask of the lanes that came the same way.
- Memory is read-only, or private to a thread, or changed by atomics that commute, or written between two barriers.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import TypeVar

T = TypeVar("T")

UNSIGNED = ["u8", "u16", "u32", "u32", "u64"]
INTEGERS = [*UNSIGNED, "s8", "s16", "s32", "s64"]
INPUT_LENGTH = 16384  # As in harness.h.
ROWS = 4  # Of each thread's own cells.
SHAPES = [
    (1, 1, 1), (7, 1, 1), (31, 1, 1), (32, 1, 1), (33, 1, 1), (48, 1, 1), (64, 1, 1), (96, 1, 1), (100, 1, 1),
    (128, 1, 1), (256, 1, 1), (1024, 1, 1), (16, 16, 1), (8, 8, 1), (32, 4, 1), (64, 2, 1), (4, 16, 1), (1, 40, 1),
    (5, 7, 1), (17, 3, 1), (24, 4, 1), (40, 3, 1), (2, 33, 1), (4, 4, 4), (8, 2, 3), (3, 5, 7), (32, 2, 2), (1, 1, 35),
]  # fmt: skip


class Spread(IntEnum):
    """The widest group whose threads agree on a value, or on being at a place."""

    BLOCK = 0
    WARP = 1
    THREAD = 2


@dataclass(frozen=True)
class Place:
    spread: Spread = Spread.BLOCK
    mask: str | None = "FULL"
    jumps: tuple[tuple[str, Spread], ...] = ()  # Statements that leave a construct, and that construct's spread.
    counters: tuple[tuple[str, Spread], ...] = ()
    depth: int = 0


@dataclass(eq=False)
class Statement:
    """Text, with bodies in between."""

    parts: list[str | list[Statement]]

    def walk(self) -> Iterator[Statement]:
        yield self
        for part in self.parts:
            for inner in part if isinstance(part, list) else []:
                yield from inner.walk()

    def lines(self, dropped: frozenset[Statement], indent: str) -> Iterator[str]:
        for part in [] if self in dropped else self.parts:
            if isinstance(part, str):
                yield indent + part
            else:
                for inner in part:
                    yield from inner.lines(dropped, indent + "    ")


@dataclass
class Kernel:
    seed: int
    launch: str
    root: Statement
    dropped: frozenset[Statement] = field(default_factory=frozenset)

    def statements(self) -> list[Statement]:
        gone = {inner for statement in self.dropped for inner in statement.walk()}
        return [statement for statement in self.root.walk() if statement not in gone][1:]

    def source(self, name: str) -> str:
        return "\n".join([f"KERNEL({name}, {self.launch})", "{", *self.root.lines(self.dropped, "    "), "}", ""])


class Generator:
    def __init__(self, seed: int, statements: int) -> None:
        self.random = random.Random(seed)
        odd_shape = (self.random.randint(1, 70), self.random.randint(1, 4), self.random.randint(1, 2))
        self.shape = self.pick([*SHAPES, *[odd_shape] * 6])
        self.threads = self.shape[0] * self.shape[1] * self.shape[2]
        self.grid = self.pick([(1, 1, 1), (2, 1, 1), (3, 1, 1), (2, 2, 1), (1, 1, 2)])
        self.variables = [(f"v{i}", self.pick(INTEGERS), Spread.THREAD) for i in range(self.random.randint(2, 5))]
        self.variables += [("b0", self.pick(INTEGERS), Spread.BLOCK), ("w0", "u32", Spread.WARP)]
        self.local_length = self.pick([1, 3, 4, 8, 13])
        self.serial = 0
        self.budget = self.random.randint(min(6, statements // 2), statements)
        # Most kernels lack some features, so that those which force a form or a width do not hide the rest.
        self.features = {
            name for name in ("barriers", "warps", "exits", "local", "atomics", "gotos") if self.chance(0.55)
        }
        self.features |= {name for name in ("parking", "calls") if self.chance(0.15)}

    def pick(self, choices: Sequence[T]) -> T:
        return self.random.choice(choices)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def fresh(self, prefix: str) -> str:
        self.serial += 1
        return f"{prefix}{self.serial}"

    def one_of(self, *choices: tuple[float, Callable[[], T]]) -> T:
        return self.random.choices([make for _, make in choices], [weight for weight, _ in choices])[0]()

    def any_spread(self) -> Spread:
        return self.pick([Spread.BLOCK, Spread.BLOCK, Spread.WARP, Spread.THREAD, Spread.THREAD, Spread.THREAD])

    # ---- Expressions, all of type u32 or u64 ----

    def constant(self) -> str:
        edges = [0, 1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 33, 127, 250, 255, 256, 65530, 2**31 - 9, 2**31, 2**32 - 5]
        return f"{self.pick([*edges, self.random.randrange(100), self.random.getrandbits(32)])}u"

    def coordinate(self, at: Place, spread: Spread) -> str:
        names = [["block_id", "BLOCK(x)", "BLOCK(y)", "SIZE(x)", "m.argument"], ["t / 32", "t / 32"]]
        names += [["t", "t", "gid", "gid", "THREAD(x)", "THREAD(x)", "THREAD(y)", "THREAD(z)", "t % 32"] * 2]
        counters = [name for name, its in at.counters if its <= spread]
        return f"({self.pick([name for group in names[: spread + 1] for name in group] + counters * 4)})"

    def affine(self, at: Place, spread: Spread) -> str:
        """What shape analysis follows. It stays below 4 * INPUT_LENGTH."""
        scale = self.pick(["", "", "", " * 2", " * 3", " * 4", " * (m.argument % 8)"])
        offset = self.pick(["", f" + {self.random.randrange(40)}", f" + {self.coordinate(at, spread)}"])
        return f"({self.coordinate(at, spread)}{scale}{offset})"

    def index(self, at: Place, spread: Spread, length: int) -> str:
        x = self.affine(at, spread) if self.chance(0.75) else f"(u32){self.value(at, spread, 1)}"
        shift, bits = self.random.randrange(1, 40), self.pick([1, 2, 5, 8, 16, 31, 32, 33])
        window = 1 << (length.bit_length() - 1)
        forms = [
            f"{x} % {length}",
            f"({x} - {shift}) % {length}",
            f"({x} + {shift}) & {window - 1}",
            f"({x} ^ {bits}) & {window - 1}",
            f"({x} ^ {self.coordinate(at, spread)}) % {length}",
            f"least<u32>({x} - {shift}, {length - 1})",
            f"least<s32>(most<s32>({x} - {shift}, 0), {length - 1})",
            f"{length - 1} - {x} / {self.pick([1, 2, 3, 32])} % {length}",
        ]
        if length > 256:
            forms += [f"(u8)({x} + {shift + 200})", f"128 + (s8)({x} + {shift + 90})"]
        return self.pick(forms)

    def input(self, at: Place, spread: Spread) -> str:
        array, x, shift = f"((const {self.pick(INTEGERS)} *)m.input)", self.affine(at, spread), self.constant()
        return self.one_of(
            (3, lambda: f"(u64){array}[{x}]"),
            (4, lambda: f"(u32){array}[{self.index(at, spread, self.pick([50, 1000, INPUT_LENGTH]))}]"),
            (1, lambda: f"({x} - {shift} < {self.pick([20, 100, 1000])}u ? (u32){array}[{x} - {shift}] : 1u)"),
            (1, lambda: f"(u32)({array} + 50)[(s32)({x} - 50)]"),
            (1, lambda: f"(u32)({array} + {4 * INPUT_LENGTH})[-(s64){x}]"),
            (1, lambda: f"fold(((const {self.pick(['uint2', 'uint4', 'uchar4'])} *)m.input)[{x} % 4096])"),
        )

    def own_cell(self, at: Place) -> str:
        return f"own[({self.index(at, self.any_spread(), ROWS)}) * row]"

    def local(self, at: Place) -> str:
        return f"local[{self.index(at, self.any_spread(), self.local_length)}]"

    def leaf(self, at: Place, spread: Spread) -> str:
        name, kind, _ = self.pick([v for v in self.variables if v[2] <= spread])
        varies = spread == Spread.THREAD
        return self.one_of(
            (8, lambda: f"({'u64' if '64' in kind else 'u32'}){name}"),
            (2, self.constant),
            (3, lambda: self.affine(at, spread)),
            (3, lambda: self.input(at, spread)),
            (varies, lambda: f"(u32){self.own_cell(at)}"),
            (2 * (varies and "local" in self.features), lambda: f"(u32){self.local(at)}"),
            (2 * ("barriers" in self.features), lambda: f"(u32)tile[{self.index(at, spread, self.threads)}]"),
        )

    def value(self, at: Place, spread: Spread, depth: int = 2) -> str:
        if depth == 0 or self.chance(0.2):
            return self.leaf(at, spread)

        def x() -> str:
            return self.value(at, spread if self.chance(0.75) else min(spread, self.any_spread()), depth - 1)

        kind, wide = self.pick(INTEGERS), self.pick(["u32", "u32", "s32", "u64", "s64"])
        result = "u" + wide[1:]
        return self.one_of(
            (8, lambda: f"({x()} {self.pick('++-*^&|')} {x()})"),
            (2, lambda: f"({result})(({wide}){x()} >> {x()} % {wide[1:]})"),
            (1, lambda: f"(({result}){x()} << {self.random.randrange(int(wide[1:]))})"),
            (2, lambda: f"({result}){self.pick(['quotient', 'residue', 'least', 'most'])}<{wide}>({x()}, {x()})"),
            (1, lambda: f"({x()} {self.pick('/%')} {self.pick([3, 4, 10, 32, 100])}u)"),
            (2, lambda: f"({result})({kind}){x()}"),
            (2, lambda: f"({self.condition(at, spread, depth - 1)} ? {x()} : {x()})"),
            (1, lambda: f"{self.pick(['count_ones', 'through_float', 'through_double'])}({x()})"),
            (2 * ("calls" in self.features), lambda: f"{self.pick(['out_of_line', 'recursive'])}({x()})"),
        )

    def condition(self, at: Place, spread: Spread, depth: int = 1) -> str:
        kind, relation = self.pick(INTEGERS), self.pick(["<", "<", ">=", ">", "<=", "!="])
        bound = self.pick([1, 5, 16, 32, 40, self.threads // 2, self.threads - 1])
        return self.one_of(
            (3, lambda: f"({self.coordinate(at, spread)} {self.pick([relation, '=='])} {bound}u)"),
            (3, lambda: f"({self.value(at, spread, depth)} % {self.pick([2, 3, 4, 7])} {self.pick(['==', '!='])} 0)"),
            (2, lambda: f"(({kind}){self.value(at, spread, depth)} {relation} ({kind}){self.leaf(at, spread)})"),
            (
                depth,
                lambda: f"({self.condition(at, spread, 0)} {self.pick(['&&', '||'])} {self.condition(at, spread, 0)})",
            ),
        )

    def varying(self, at: Place) -> str:
        return self.value(at, Spread.THREAD if self.chance(0.85) else self.any_spread())

    def sink(self) -> str:
        return self.pick([name for name, _, spread in self.variables if spread == Spread.THREAD])

    # ---- Simple statements ----

    def assignment(self, at: Place) -> str:
        name, _, spread = self.pick([v for v in self.variables if v[2] >= at.spread])
        return f"{name} = {self.pick(['', f'(u64){name} + ', f'(u32){name} * 5u ^ '])}{self.value(at, spread)};"

    def atomic(self, at: Place) -> str:
        operation = self.pick(["add", "add", "xor", "min", "max", "or"])
        where = self.pick(["m.totals", "s.totals"] if "barriers" in self.features else ["m.totals"])
        cell = self.index(at, self.any_spread(), self.pick([1, 3, 16]))
        return self.one_of(
            (5, lambda: f"atomic_{operation}(&{where}->{operation}_[{cell}], {self.varying(at)});"),
            (1, lambda: f"atomic_add(&{where}->wide[{cell}], {self.varying(at)});"),
            (1, lambda: f"atomic_add(&{where}->add_[0], mix(atomic_add(&{where}->tickets[{cell}], 1u)));"),
            (1, lambda: f"add_by_swapping(&{where}->add_[{cell}], {self.varying(at)});"),
            (1, lambda: f"{self.sink()} ^= atomic_add(&m.results[gid], {self.varying(at)});"),
            ("parking" in self.features, lambda: f"add_under_lock({where}, {self.varying(at)});"),
        )

    def barrier(self, at: Place) -> str:
        column = self.pick(["t", f"{self.threads - 1} - t", f"(t + {self.random.randrange(40)}) % {self.threads}"])
        writes = self.condition(at, Spread.THREAD) if self.chance(0.3) else "true"
        exchange = f"u64 x = {self.varying(at)}; bool writes = {writes}; barrier(); if (writes) tile[{column}] = x;"
        total = f"s.totals->{self.pick(['add_', 'xor_', 'min_', 'max_', 'or_', 'wide'])}[t % 16]"
        return self.one_of(
            (1, lambda: "barrier();"),
            (4, lambda: f"{{ {exchange} barrier(); }}"),
            (1, lambda: f"b0 = barrier_{self.pick(['count', 'or', 'and'])}({self.condition(at, Spread.THREAD)});"),
            (2 * ("atomics" in self.features), lambda: f"barrier(); {self.sink()} ^= {total}; barrier();"),
        )

    def collective(self, at: Place) -> str:
        mask, to, x = at.mask, self.sink(), self.varying(at)
        mode, width = self.pick(["from", "up", "down", "xor"]), self.pick([32, 32, 32, 16, 8, 2])
        lane = f"{self.pick([1, 2, 4, 16])}" if self.chance(0.6) else f"{self.value(at, self.any_spread(), 1)} % 32"
        vote = self.condition(at, self.any_spread())
        return self.one_of(
            (5, lambda: f"{to} ^= shuffle_{mode}({mask}, {x}, {lane}, {width});"),
            (3, lambda: f"{to} ^= {self.pick(['ballot', 'vote_any', 'vote_all'])}({mask}, {vote});"),
            (at.spread <= Spread.WARP, lambda: f"w0 = ballot({mask}, {vote});"),
            (1, lambda: f"{to} ^= {self.pick(['warp_sum', 'warp_match'])}({mask}, {x});"),
            (1, lambda: f"{to} ^= through_shared({mask}, s.lanes, {x}, {lane});"),
            (2 * ("parking" in self.features),
             lambda: f"if {vote} {to} ^= ballot({mask}, {x} & 1); else {to} = {to} / 2 ^ ballot({mask}, t % 3 == 0);"),
        )  # fmt: skip

    def jump(self, at: Place) -> str:
        statement, spread = self.pick([jump for jump in at.jumps if jump[1] >= at.spread])
        return f"if {self.condition(at, spread)} {statement};"

    def through_pointer(self, at: Place) -> str:
        target = f"({self.condition(at, self.any_spread())} ? &{self.local(at)} : (Local *)s.spare + t)"
        use = "bump" if "calls" in self.features else "bump_in_line"
        return f"((Local *)s.spare)[t] = 0; {self.sink()} ^= {use}({target}, {self.varying(at)});"

    def simple(self, at: Place) -> str:
        has = self.features.__contains__
        return self.one_of(
            (8, lambda: self.assignment(at)),
            (3, lambda: f"{self.own_cell(at)} {self.pick(['=', '^='])} {self.varying(at)};"),
            (3 * has("local"), lambda: f"{self.local(at)} = {self.varying(at)};"),
            (0.4 * has("local"), lambda: self.through_pointer(at)),
            (3 * has("atomics"), lambda: self.atomic(at)),
            (6 * (has("barriers") and at.spread == Spread.BLOCK), lambda: self.barrier(at)),
            (6 * (has("warps") and at.mask is not None), lambda: self.collective(at)),
            (4 * any(spread >= at.spread for _, spread in at.jumps), lambda: self.jump(at)),
            (
                has("exits"),
                lambda: f"if ({self.condition(at, self.any_spread())} && {self.condition(at, Spread.THREAD)}) FINISH;",
            ),
        )

    # ---- Constructs ----

    @staticmethod
    def inside(at: Place, spread: Spread) -> Place:
        spread = max(at.spread, spread)
        return replace(at, spread=spread, mask=None if spread == Spread.THREAD else at.mask, depth=at.depth + 1)

    def body(self, at: Place, longest: int = 3) -> list[Statement]:
        return [self.statement(at) for _ in range(self.random.randint(1, longest))]

    def branch(self, at: Place) -> Statement:
        spread = self.any_spread()
        inner = self.inside(at, spread)
        otherwise: list[str | list[Statement]] = ["} else {", self.body(inner)] if self.chance(0.5) else []
        return Statement([f"if {self.condition(at, spread)} {{", self.body(inner), *otherwise, "}"])

    def branch_with_masks(self, at: Place) -> Statement:
        taken, mask = self.fresh("taken"), self.fresh("mask")
        inner = replace(self.inside(at, Spread.THREAD), jumps=())
        test = f"{{ bool {taken} = {self.condition(at, Spread.THREAD)}; u32 {mask} = ballot({at.mask}, {taken});"
        yes, no = self.body(replace(inner, mask=mask)), self.body(replace(inner, mask=f"({at.mask} & ~{mask})"))
        return Statement([test, f"if ({taken}) {{", yes, "} else {", no, "} }"])

    def loop(self, at: Place) -> Statement:
        spread, i = self.any_spread(), self.fresh("i")
        inner = self.inside(at, spread if self.chance(0.7) else max(spread, self.any_spread()))
        jumps = (
            *(jump for jump in at.jumps if jump[0].startswith("goto")),
            ("break", inner.spread),
            ("continue", inner.spread),
        )
        inner = replace(inner, jumps=jumps, counters=(*at.counters, (i, inner.spread)))
        count = f"(u32){self.value(at, spread, 1)} % {self.pick([3, 4, 6])}"
        heads = [f"for (u32 {i} = 0, n = {count}; {i} < n; {i}++)", f"for (u32 {i} = {count} + 1; {i}--;)"]
        heads += [f"for (u32 {i} = 0; {i} < 6 && {self.condition(inner, spread)}; {i}++)"]
        if spread == Spread.THREAD:
            heads += [f"for (u32 {i} = t; {i} < {self.random.randint(1, 3 * self.threads)}; {i} += {self.threads})"]
        return Statement([f"{self.pick(['', 'ROLLED '])}{self.pick(heads)} {{", self.body(inner), "}"])

    def loop_with_masks(self, at: Place) -> Statement:
        i, mask = self.fresh("i"), self.fresh("mask")
        inner = replace(
            self.inside(at, Spread.THREAD), mask=mask, jumps=(), counters=(*at.counters, (i, Spread.THREAD))
        )
        start = f"u32 {i} = (u32){self.varying(at)} % 4, {mask} = {at.mask}"
        return Statement([f"for ({start}; {mask} = ballot({mask}, {i} > 0), {i} > 0; {i}--) {{", self.body(inner), "}"])

    def walk_pointer(self, at: Place) -> Statement:
        kind, p, spread = self.pick(INTEGERS), self.fresh("p"), self.any_spread()
        inner = replace(self.inside(at, spread), jumps=())
        step = self.pick(["1", "33", "SIZE(x)", "(t % 3)"])
        start = f"const {kind} *{p} = (const {kind} *)m.input + {self.affine(at, self.any_spread())}"
        head = f"{{ {start}; ROLLED for (u32 n = (u32){self.value(at, spread, 1)} % 5; n--; {p} += {step}) {{"
        return Statement([head, f"    {self.sink()} ^= *{p};", self.body(inner, 1), "} }"])

    def switch(self, at: Place) -> Statement:
        spread, count = self.any_spread(), self.random.randint(2, 6)
        inner = self.inside(at, spread)
        inner = replace(inner, jumps=(*(jump for jump in at.jumps if jump[0] != "break"), ("break", inner.spread)))
        parts: list[str | list[Statement]] = [f"switch ((u32){self.value(at, spread, 1)} % {count + 1}) {{"]
        for label in self.random.sample([*(f"case {case}" for case in range(count + 1)), "default"], count):
            parts += [f"{label}: {{", self.body(inner, 1), "} break;" if self.chance(0.7) else "}"]
        return Statement([*parts, "}"])

    def skip(self, at: Place) -> Statement:
        label, inner = self.fresh("skip"), self.inside(at, self.any_spread())
        return Statement(
            ["{", self.body(replace(inner, jumps=(*at.jumps, (f"goto {label}", inner.spread))), 4), f"}} {label}:;"]
        )

    def tangle(self, at: Place) -> Statement:
        """A loop with two entries."""
        spread, first, second, fuel = self.any_spread(), self.fresh("first"), self.fresh("second"), self.fresh("fuel")
        inner = self.inside(at, spread)
        enter = f"{{ u32 {fuel} = 4; if {self.condition(at, spread)} goto {second};"
        again = f"}} if (--{fuel} && {self.condition(at, spread)}) goto {first}; }}"
        return Statement([enter, f"{first}: {{", self.body(inner, 2), f"}} {second}: {{", self.body(inner, 2), again])

    def unset_variable(self, at: Place) -> Statement:
        """Only the threads that set it read it."""
        name, has = self.fresh("maybe"), self.fresh("has")
        value, test = self.value(at, self.any_spread()), self.condition(at, self.any_spread())
        again = self.pick(["", f"ROLLED for (u32 n = (u32){self.value(at, self.any_spread(), 1)} % 3; n--;) "])
        start = f"{{ {self.pick(INTEGERS)} {name}; bool {has} = false; {again}if {test} {name} = {value}, {has} = true;"
        wait = "barrier();" if "barriers" in self.features else ""
        return Statement([start, self.body(at, 1), f"{wait} if ({has}) {self.sink()} ^= {name}; }}"])

    def statement(self, at: Place) -> Statement:
        self.budget -= 1
        if self.budget <= 0 or at.depth >= 4 or self.chance(0.55):
            return Statement([self.simple(at)])
        has_mask, has_gotos = "warps" in self.features and at.mask is not None, "gotos" in self.features
        may_loop = len(at.counters) < 3
        return self.one_of(
            (5, lambda: self.branch(at)),
            (5 * may_loop, lambda: self.loop(at)),
            (1, lambda: self.walk_pointer(at)),
            (1, lambda: self.switch(at)),
            (2 * has_mask, lambda: self.branch_with_masks(at)),
            (has_mask and may_loop, lambda: self.loop_with_masks(at)),
            (2 * has_gotos, lambda: self.skip(at)),
            (has_gotos, lambda: self.tangle(at)),
        )

    # ---- The whole ----

    def prologue(self) -> list[str]:
        own, tile = self.pick(INTEGERS), self.pick(INTEGERS)
        everyone = self.threads * self.grid[0] * self.grid[1] * self.grid[2]
        column = self.pick(["gid", "gid", f"({everyone - 1} - gid)", "(gid ^ 5)", f"(gid + 7) % {everyone}"])
        row = self.pick([1, everyone + 8])
        starts = {Spread.BLOCK: "block_id", Spread.WARP: "t / 32", Spread.THREAD: "gid"}
        lines = [f"const u32 t = thread_in_block(), block_id = block_in_grid(), gid = block_id * {self.threads} + t;"]
        lines += [f"const u32 row = {row}; {own} *own = ({own} *)m.cells + {column} * {ROWS if row == 1 else 1};"]
        lines += [
            f"{kind} {name} = {self.pick(['mix', ''])}({starts[spread]} + {self.constant()});"
            for name, kind, spread in self.variables
        ]
        if "local" in self.features:
            lines += [f"typedef {self.pick(INTEGERS)} Local; Local local[{self.local_length}];"]
            lines += [f"for (u32 i = 0; i < {self.local_length}; i++) local[i] = t + i;"]
        if "barriers" in self.features:
            lines += [f"{tile} *tile = ({tile} *)s.tile; tile[t] = mix(gid);"]
            lines += [f"clear_totals(s.totals, t, {self.threads}); barrier();"]
        state = ", ".join(name for name, _, _ in self.variables)
        return ["#undef FINISH", f"#define FINISH return (void)(m.results[gid] ^= digest({state}))", *lines]

    def kernel(self, seed: int) -> Kernel:
        body = []
        while self.budget > 0:
            body.append(self.statement(Place()))
        if self.chance(0.3):
            body.append(self.unset_variable(Place()))
        if "local" in self.features:
            body.append(Statement([f"for (u32 i = 0; i < {self.local_length}; i++) v0 = (u64)v0 * 3 + local[i];"]))
        if {"barriers", "atomics"} <= self.features:
            body.append(Statement(["barrier(); v1 ^= digest_totals(s.totals);"]))
        launch = f"{self.threads}, dim3{self.grid}, dim3{self.shape}"
        return Kernel(seed, launch, Statement([*self.prologue(), body, "FINISH;"]))


def generate(seed: int, statements: int) -> Kernel:
    """`statements` is the most that the kernel has before its open blocks are closed."""
    return Generator(seed, statements).kernel(seed)
