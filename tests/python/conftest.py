import os

import numpy as np
import pytest
from support import KINDS


@pytest.fixture(params=KINDS, ids=lambda kind: kind.name)
def kind(request):
    """Each library of arrays, on each device that this machine has."""
    return request.param


@pytest.fixture
def rng():
    return np.random.default_rng(7)


def pytest_terminal_summary(terminalreporter):
    """tests/run counts the lines of this file, as it does Criterion's."""
    verdicts = {"passed": "ok", "failed": "not ok", "error": "not ok"}
    with open(os.environ.get("WEFT_TEST_RESULTS", os.devnull), "w") as results:
        for outcome, verdict in verdicts.items():
            for report in terminalreporter.stats.get(outcome, []):
                print(verdict, report.nodeid, file=results)
