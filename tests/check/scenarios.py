"""scenarios.py HEDDLE SOURCE: runs each scenario of a source under `heddle check`, as scenarios.h describes."""

import re
import sys
import tempfile
from pathlib import Path

from harness import FINDINGS_STATUS, build, check, run


def expectations(source):
    """The kind and the line for each scenario that has a fault."""
    expected = {}
    for number, line in enumerate(source.read_text().splitlines(), 1):
        comment = re.search(r"\S +// (.*: [a-z-]+)$", line)
        for names, kind in re.findall(r"([\w ]+): ([a-z-]+)", comment[1] if comment else ""):
            expected.update(dict.fromkeys(names.split(), (kind, number)))
    return expected


def passes(result, findings, source, expected):
    if not expected:
        return result.returncode == 0 and not findings
    kind, line = expected
    lines = {at["line"] for finding in findings for at in finding["locations"] if Path(at["file"]).name == source.name}
    return (
        result.returncode == FINDINGS_STATUS and {finding["kind"] for finding in findings} == {kind} and line in lines
    )


def main():
    source = Path(sys.argv[2])
    expected = expectations(source)
    failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch) / source.stem
        build(source, program, "-g", "-lineinfo")
        names = run([program]).stdout.split()
        assert names
        assert set(expected) <= set(names)
        for name in names:
            result, findings = check(program, name, HEDDLE_CPU_DEVICES="2")
            if not passes(result, findings, source, expected.get(name)):
                failed += 1
                print(f"FAIL {name}: expected {expected.get(name)}\n{result.stdout}{result.stderr}", flush=True)
    print(f"{len(names) - failed} passed, {failed} failed")
    return failed != 0


sys.exit(main())
