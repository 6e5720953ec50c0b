"""planted.py HEDDLE [SEED]: plants faults in the kernels of planted.cu, and counts how many `heddle check` finds.

Whether a fault is real is decided without the checker: it is if it changes the program's memory, in the vector form or
the thread form, when all that was never written holds a pattern.
"""

import random
import re
import sys
import tempfile
from pathlib import Path

from harness import FOLDER, build, check, run

WANTED_SHARE = 0.95
# What to find, and what to put in its place.
FAULTS = {r"__sync(threads|warp)\(\);": ";", "BELOW": "<=", r"\S.*// first value": ";"}


def variants(section):
    """Each fault's line with the section that has it, after None with the section as it is."""
    yield None, section
    for pattern, replacement in FAULTS.items():
        for match in re.finditer(pattern, section):
            line = section.splitlines()[section.count("\n", 0, match.start())]
            yield f"{match[0]} in {line.strip()}", section[: match.start()] + replacement + section[match.end() :]


def outcomes(program, index):
    forms = (("0", "85"), ("1", "51"))
    return [
        run([program, str(index), pattern], HEDDLE_VECTORIZE=form, HEDDLE_THREADS="1").stdout for form, pattern in forms
    ]


def main():
    generator = random.Random(int(sys.argv[2]) if len(sys.argv) > 2 else 1)
    text, *sections = re.split(r"^// ---- .* ----$", (FOLDER / "planted.cu").read_text(), flags=re.MULTILINE)
    faults = []
    for section in sections:
        size = generator.randrange(130, 500)
        for fault, code in variants(section):
            body = re.sub(r"\bN\b", str(size), code).replace("BELOW", "<")
            text += f"namespace copy{len(faults)} {{ {body} int added = (sections.push_back(run), 0); }}\n"
            faults.append(fault)

    real = found = 0
    with tempfile.TemporaryDirectory() as scratch:
        source, program = Path(scratch) / "planted.cu", Path(scratch) / "planted"
        source.write_text(text)
        build(source, program)
        for index, fault in enumerate(faults):
            if not fault:
                correct = outcomes(program, index)
                result, findings = check(program, str(index))
                assert all(correct)
                assert not findings, result.stderr
            elif outcomes(program, index) != correct:
                real += 1
                if check(program, str(index))[1]:
                    found += 1
                else:
                    print("missed:", fault)
    print(f"{len(faults) - len(sections)} faults planted, {real} real, {found} found")
    return not real or found < WANTED_SHARE * real


sys.exit(main())
