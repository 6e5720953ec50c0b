#!/usr/bin/env python3
"""Usage: test_gdb.py TOOLKIT. Does in gdb what docs/debugging.md says can be done."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TOOLKIT = Path(sys.argv.pop(1))
SOURCE = Path(__file__).with_name("reverse.cu")
LINES = {
    match[1]: f"{SOURCE.name}:{number}"
    for number, line in enumerate(SOURCE.read_text().splitlines(), 1)
    if (match := re.search(r"; +// (\w+)$", line))
}
WHERE = 'printf "at %d %d\\n", blockIdx.x, threadIdx.x'


def gdb(program, *commands):
    words = [word for command in commands for word in ("-ex", command)]
    done = subprocess.run(
        ["gdb", "-nx", "-batch", *words, program],
        env=os.environ | {"HEDDLE_DEVICE": "cpu"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
        check=False,
    )
    return done.stdout


class Gdb(unittest.TestCase):
    flags = ()

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.program = Path(folder.name, "reverse")
        subprocess.run([TOOLKIT / "bin/nvcc", "-g", "-G", *cls.flags, SOURCE, "-o", cls.program], check=True)

    def assert_stops(self, output, *stops):
        """Each stop is the comment on a line, or what WHERE printed."""
        self.assertEqual(
            re.findall(r"(?:; +// |^(?=at \d))(\w+(?: \d+ \d+)?)$", output, re.MULTILINE), list(stops), output
        )

    def test_a_breakpoint_set_before_the_run_stops_in_the_kernel_first(self):
        output = gdb(self.program, f"break {LINES['fill']}", "run", WHERE, "continue", WHERE, "delete", "continue")
        self.assert_stops(output, "fill", "at 0 0", "fill", "at 0 1")
        self.assertIn("result 250 770", output)

    def test_steps_stay_in_their_thread_across_a_barrier_and_a_call(self):
        stop = f"tbreak {LINES['first']} if blockIdx.x == 2 && threadIdx.x == 37"
        steps = ["next", "next", "next", WHERE, "step", "next", WHERE, "next", WHERE]
        output = gdb(self.program, "start", stop, "continue", *steps)
        self.assert_stops(output, "first", "fill", "barrier", "call", "at 2 37", "callee", "at 2 37", "last", "at 2 37")

    def test_a_fault_stops_at_its_line(self):
        self.assert_stops(gdb(self.program, "run stray", WHERE), "fault", "at 1 36")


class GdbAfterDeviceLink(Gdb):
    flags = ("-rdc=true",)


if __name__ == "__main__":
    if not shutil.which("gdb") or "exited normally" not in gdb("/bin/true", "run"):
        print("skipped: gdb is missing, or may not trace a program here")
        sys.exit(77)
    unittest.main()
