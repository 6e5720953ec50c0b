#!/usr/bin/env python3
"""Writes cuRAND's committed tables. The build does not need it.

make_tables.py jumps > include/heddle/curand/jumps.h
make_tables.py sobol new-joe-kuo-6.21201 > src/libs/curand/joe_kuo.bin
"""

import sys
from pathlib import Path

DIMENSIONS = 20000


def xorshift_polynomial() -> int:
    """The characteristic polynomial of the xorshift step: the first linear relation among successive states."""
    v = [1, 0, 0, 0, 0]
    basis: dict[int, tuple[int, int]] = {}
    while True:
        state, relation = sum(word << 32 * i for i, word in enumerate(v)), 1 << len(basis)
        while state.bit_length() in basis:
            other, its_relation = basis[state.bit_length()]
            state, relation = state ^ other, relation ^ its_relation
        if not state:
            return relation
        basis[state.bit_length()] = state, relation
        t = v[0] ^ v[0] >> 2
        v = [*v[1:], (v[4] ^ v[4] << 4 ^ t ^ t << 1) & 0xFFFFFFFF]


def xorshift_rows(count: int) -> list[list[int]]:
    modulus, power, rows = xorshift_polynomial(), 2, []
    for _ in range(count):
        rows.append([power >> 20 * i & 0xFFFFF for i in range(8)])
        power = int("0".join(f"{power:b}"), 2)
        while power.bit_length() > 160:
            power ^= modulus << power.bit_length() - 161
    return rows


def recurrence_rows(count: int, modulus: int, taps: list[int]) -> list[list[int]]:
    power, rows = [0, 1, 0], []
    for _ in range(count):
        rows.append(power)
        square = [sum(power[i] * power[k - i] for i in range(3) if 0 <= k - i < 3) for k in range(5)]
        for k in (4, 3):
            for i, tap in enumerate(taps):
                square[k - 3 + i] += tap * square[k]
        power = [c % modulus for c in square[:3]]
    return rows


def table(comment: str, name: str, rows: list[list[int]]) -> str:
    lines = "".join("    {" + ", ".join(map(hex, row)) + "},\n" for row in rows)
    return f"/* {comment} */\nstatic constexpr unsigned {name}[{len(rows)}][{len(rows[0])}] = {{\n{lines}}};\n"


def jumps() -> str:
    first = recurrence_rows(127 + 64, 2**32 - 209, [-810728, 1403580, 0])
    second = recurrence_rows(127 + 64, 2**32 - 22853, [-1370589, 0, 527612])
    return "\n".join(
        [
            "/* Written by make_tables.py. Row k is x^(2^k) modulo a generator's characteristic polynomial. */",
            "#ifndef HEDDLE_CURAND_JUMPS_H\n#define HEDDLE_CURAND_JUMPS_H\n\nnamespace __heddle_curand\n{",
            table("Twenty coefficients to a word, lowest first.", "xorshift_polynomials", xorshift_rows(67 + 64)),
            table(
                "Three coefficients for each recurrence.",
                "mrg_polynomials",
                [a + b for a, b in zip(first, second, strict=True)],
            ),
            "} // namespace __heddle_curand\n\n#endif",
        ]
    )


def sobol(path: Path) -> bytes:
    """Packs the lines "d s a m1 m2 ..." as directions.c reads them."""
    fields = []
    for line in path.read_text().splitlines()[1:DIMENSIONS]:
        _, degree, inner, *initial = map(int, line.split())
        fields += [(degree, 5), (inner, degree - 1), *((m >> 1, i) for i, m in enumerate(initial))]
    bits = "".join(f"{value:0{width}b}" for value, width in fields if width)
    bits += "0" * (-len(bits) % 8)
    return int(bits, 2).to_bytes(len(bits) // 8, "big")


if __name__ == "__main__":
    if sys.argv[1:] == ["jumps"]:
        print(jumps())
    elif len(sys.argv) == 3 and sys.argv[1] == "sobol":
        sys.stdout.buffer.write(sobol(Path(sys.argv[2])))
    else:
        sys.exit(__doc__)
