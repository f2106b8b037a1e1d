"""Settings for every test, the notebooks included."""

import os

import pytest

# No test may reach a paid model, whatever keys this machine has.
for name in [n for n in os.environ if n.startswith(("ANTHROPIC_", "LABKIT_", "AWS_"))]:
    del os.environ[name]
os.environ["LABKIT_MODEL"] = "practice"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """`.ci/run` installs everything that a test can need, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("WORKBOOK_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report
