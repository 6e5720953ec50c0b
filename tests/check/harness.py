"""What the tests of `heddle check` share. The command is their first argument."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

HEDDLE = sys.argv[1]
FOLDER = Path(__file__).parent
FINDINGS_STATUS = 86
SKIPPED_STATUS = 77


def run(command, **variables):
    environment = {**os.environ, "HEDDLE_DEVICE": "cpu", **variables}
    return subprocess.run(command, capture_output=True, text=True, env=environment, timeout=300, check=False)


def build(source, program, *flags):
    wanted = re.search(r"^// flags:(.*)$", source.read_text(), re.MULTILINE)
    result = run(
        [HEDDLE, "cc", "-O1", "-arch=sm_80", source, "-o", program, *flags, *(wanted[1].split() if wanted else [])]
    )
    if "file not found" in result.stderr or "and clang 22 or later" in result.stderr:
        print("skipped:", result.stderr)
        sys.exit(SKIPPED_STATUS)
    assert result.returncode == 0, result.stderr


def check(program, *arguments, **variables):
    """The run, and its findings."""
    report = program.with_suffix(".json")
    result = run([HEDDLE, "check", "--json", report, program, *arguments], **variables)
    return result, json.loads(report.read_text())["findings"]
