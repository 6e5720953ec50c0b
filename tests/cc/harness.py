"""Runs Heddle's commands as a user does, in a folder of the test's own."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parent.parent
TOOLKIT = Path(os.environ.get("HEDDLE_TOOLKIT", SOURCE / "build")).resolve()
HEDDLE = TOOLKIT / "bin/heddle"
NVCC = TOOLKIT / "bin/nvcc"

ANSWER = """
#include <cstdio>
__global__ void answer() { printf("%d\\n", ANSWER); }
int main() { answer<<<1, 1>>>(); return cudaDeviceSynchronize(); }
"""


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def read(self, name):
        return (self.folder / name).read_text(errors="replace")

    def attempt(self, *command, **variables):
        """No variable that could lead to another toolkit is passed on."""
        kept = {k: v for k, v in os.environ.items() if not k.startswith("CUDA") and not k.endswith("LIBRARY_PATH")}
        return subprocess.run(
            [str(word) for word in command],
            cwd=self.folder,
            env=kept | {name: str(value) for name, value in variables.items()},
            capture_output=True,
            text=True,
            errors="replace",
            stdin=subprocess.DEVNULL,
            timeout=600,
        )

    def succeed(self, *command, **variables):
        """Returns the standard output."""
        result = self.attempt(*command, **variables)
        self.assertEqual(result.returncode, 0, f"{command}\n{result.stdout}{result.stderr}")
        return result.stdout

    def refuse(self, *command, **variables):
        """Returns the standard error."""
        result = self.attempt(*command, **variables)
        self.assertGreater(result.returncode, 0, command)
        return result.stderr

    def refuse_in_one_line(self, cause, *command, **variables):
        message = self.refuse(*command, **variables)
        self.assertIn(cause, message)
        self.assertEqual(message.count("\n"), 1, message)
