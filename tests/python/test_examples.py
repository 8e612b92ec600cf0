"""The manual's page and the examples in demo/."""

import doctest
import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def test_the_manuals_page():
    page = (ROOT / "docs" / "python.md").read_text()
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    outcome = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(examples, {}, "", "", 0)
    )
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("name", ["gcn", "point_net", "single_cell"])
def test_an_example_learns(name, capsys):
    runpy.run_path(str(ROOT / "demo" / f"{name}.py"), run_name="__main__")
    assert float(capsys.readouterr().out.split()[-1]) > 0.9
