"""The examples in the manual run."""

import re

import pytest

from helpers.core.datasets import COURSE_ROOT


@pytest.mark.parametrize("page", ["README.md", "docs/methods.md", "docs/inside.md"])
def test_the_examples_print_a_confidence_interval(page, capsys):
    text = (COURSE_ROOT / page).read_text("utf-8")
    for example in re.findall(r"```python\n(import .*?)```", text, re.DOTALL):
        exec(example, {})
    assert "95% CI" in capsys.readouterr().out
