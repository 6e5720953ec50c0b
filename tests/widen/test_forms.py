#!/usr/bin/env python3
"""Usage: test_forms.py TOOLKIT. Holds the vector form of each kernel in idioms.cu against the comment before it."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from subprocess import PIPE

TOOLKIT = Path(sys.argv.pop(1))
SOURCE = Path(__file__).with_name("idioms.cu")
CLAIMS = {
    "no gather": lambda code: not re.search(r"masked\.(gather|scatter)", code),
    "no parking": lambda code: "can park" not in code,
    "parking": lambda code: "can park" in code,
    "width 1": lambda code: "width 1:" in code,
}


def child_of(parent):
    for status in Path("/proc").glob("[0-9]*/status"):
        with contextlib.suppress(OSError):
            if f"\nPPid:\t{parent}\n" in status.read_text():
                return int(status.parent.name)
    return None


class Forms(unittest.TestCase):
    def test_idioms(self):
        kernels = re.findall(r"^// (\d+,\d+,\d+): (.*)\nKERNEL (\w+)", SOURCE.read_text(), re.MULTILINE)
        self.assertEqual(len(kernels), SOURCE.read_text().count("\nKERNEL "))
        with tempfile.TemporaryDirectory() as folder:
            ptx, output = Path(folder, "idioms.ptx"), Path(folder, "kernel.ll")
            subprocess.run([TOOLKIT / "bin/nvcc", "-ptx", SOURCE, "-o", ptx], check=True)
            for shape, claims, name in kernels:
                command = [TOOLKIT / "libexec/heddle-kernelc", name, "--block", shape, "--output", output]
                subprocess.run(command, input=ptx.read_bytes(), stdout=subprocess.DEVNULL, check=True)
                code = output.read_text()
                self.assertIn("vector form", code, name)
                for claim in claims.split(", "):
                    with self.subTest(kernel=name, claim=claim):
                        self.assertTrue(CLAIMS[claim](code))

    def test_the_thread_form_stands_in_when_the_vector_form_crashes(self):
        ptx = ".version 7.0\n.target sm_75\n.address_size 64\n.entry k() { ret; }"
        with tempfile.TemporaryDirectory() as folder:
            source, output = Path(folder, "k.ptx"), Path(folder, "k.ll")
            source.write_text(ptx)
            os.mkfifo(output)  # So the attempt cannot end before it is killed.
            command = [TOOLKIT / "libexec/heddle-kernelc", "k", "--block", "64,1,1", "--output", output]
            with source.open() as text, subprocess.Popen(command, stdin=text, stdout=PIPE, stderr=PIPE) as compiler:
                while not (attempt := child_of(compiler.pid)):
                    self.assertIsNone(compiler.poll())
                os.kill(attempt, signal.SIGSEGV)
                while child_of(compiler.pid) == attempt:
                    pass
                self.assertIn("thread form: the vector form failed to compile", output.read_text())
                verdict, message = compiler.communicate()
        self.assertEqual(verdict, b"done\n")
        self.assertIn(b"kernel k runs in the slower thread form", message)


if __name__ == "__main__":
    unittest.main()
