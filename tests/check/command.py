"""command.py HEDDLE: the options, statuses and reports of `heddle check`."""

import json
import os
import pty
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness import FINDINGS_STATUS, FOLDER, HEDDLE, build, check, run

SOURCE = FOLDER / "cases/shared_into_neighbour.cu"


class Command(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        cls.bare = cls.folder / "bare"
        build(SOURCE, cls.bare)

    def test_report_of_a_source(self):
        result = run([HEDDLE, "check", "--sarif", self.folder / "a.sarif", SOURCE])
        self.assertEqual(result.returncode, FINDINGS_STATUS)
        self.assertRegex(result.stdout, r"\Aout\[0\] = \d+\n\Z")
        for part in (
            "`weights` (4 times)",
            ".cu:12:",
            "weights[t] = taps[t];",
            "thread (16,0,0)",
            "kernel filter",
            "cure:",
        ):
            self.assertIn(part, result.stderr)
        self.assertNotIn("\033", result.stderr)
        (finding,) = json.loads((self.folder / "a.sarif").read_text())["runs"][0]["results"]
        self.assertEqual(finding["ruleId"], "out-of-bounds")
        self.assertEqual(finding["locations"][0]["physicalLocation"]["region"]["startLine"], 12)

    def test_without_line_numbers(self):
        result, (finding,) = check(self.bare)
        self.assertEqual((finding["kernel"], finding["count"], finding["locations"]), ("filter", 4, []))
        self.assertIn("-lineinfo", result.stderr)

    def test_child_processes(self):
        result = run([HEDDLE, "check", "sh", "-c", f"{self.bare}; {self.bare}"])
        self.assertEqual(result.returncode, FINDINGS_STATUS)
        self.assertIn("(8 times)", result.stderr)

    def test_colour_on_a_terminal(self):
        ours, theirs = pty.openpty()
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", "HEDDLE_DEVICE": "cpu"}
        subprocess.run(
            [HEDDLE, "check", self.bare], stdout=subprocess.DEVNULL, stderr=theirs, env=environment, check=False
        )
        self.assertIn(b"\033[1;31mout-of-bounds", os.read(ours, 4096))

    def test_statuses(self):
        self.assertEqual(run([HEDDLE, "check", "--ignore=leak,out-of-bounds", self.bare]).returncode, 0)
        self.assertEqual(run([HEDDLE, "check", "sh", "-c", "exit 3"]).returncode, 3)
        self.assertEqual(run([HEDDLE, "check", "sh", "-c", "kill -KILL $$"]).returncode, 137)
        self.assertEqual(run([HEDDLE, "check", self.folder / "absent"]).returncode, 127)
        self.assertEqual(run([HEDDLE, "check", "--json", self.folder / "no/a.json", self.bare]).returncode, 1)

    def test_bad_options(self):
        for words, cause in (
            (["--ignore", "typo", "true"], "'typo'"),
            (["--jsn", "true"], "--jsn"),
            (["--json"], "value"),
            ([], "name a"),
        ):
            result = run([HEDDLE, "check", *words])
            self.assertEqual(result.returncode, 2)
            self.assertIn(cause, result.stderr)


unittest.main(argv=sys.argv[:1])
