"""Each page's Python blocks run in order, and print the text blocks that follow them."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[3] / "docs"
BLOCK = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", ["python.md", "coming-from.md"])
def test_a_page_prints_what_it_shows(page, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    blocks, names = BLOCK.findall((DOCS / page).read_text(encoding="utf-8")), {}
    assert blocks
    for code, shown in blocks:
        exec(code, names)
        assert capsys.readouterr().out.split() == shown.split()
