#!/usr/bin/env python3
"""Usage: test_forms.py TOOLKIT. Holds the vector form of each kernel in idioms.cu against the comment before it."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TOOLKIT = Path(sys.argv.pop(1))
SOURCE = Path(__file__).with_name("idioms.cu")
CLAIMS = {
    "no gather": lambda code: not re.search(r"masked\.(gather|scatter)", code),
    "no parking": lambda code: "can park" not in code,
    "parking": lambda code: "can park" in code,
    "width 1": lambda code: "width 1:" in code,
}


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


if __name__ == "__main__":
    unittest.main()
