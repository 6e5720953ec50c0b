"""A pytest plugin for the tests that numba-cuda ships. It supplies their one fixture, and scores them.

A test counts once, and fails if any of its subtests does. The run succeeds if PASS_MARK of those not skipped pass.
"""

from collections import Counter

import pytest

PASS_MARK = 0.9
outcomes = {}


@pytest.fixture(scope="class")
def initialize_from_pytest_config(request):
    request.cls._dump_failed_filechecks = False


def pytest_runtest_logreport(report):
    is_subtest = hasattr(report, "context")
    if report.failed:
        outcomes[report.nodeid] = "failed"
    elif not is_subtest and (report.skipped or report.when == "call"):
        outcomes.setdefault(report.nodeid, report.outcome)


def score():
    counts = Counter(outcomes.values())
    return counts, counts["passed"] / max(counts["passed"] + counts["failed"], 1)


def pytest_terminal_summary(terminalreporter):
    counts, share = score()
    terminalreporter.write_line(
        f"numba-cuda: {counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped: {share:.1%}"
    )


def pytest_sessionfinish(session, exitstatus):
    if exitstatus == pytest.ExitCode.TESTS_FAILED and score()[1] >= PASS_MARK:
        session.exitstatus = pytest.ExitCode.OK
