"""Runs the examples of the README and docs/: `console` blocks in a shell, and `pycon` blocks as doctests.
It also runs the example notebook, and follows every link.
"""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted(page for folder in (".", "docs", "bench") for page in (ROOT / folder).glob("*.md"))


def blocks(language):
    """A test case for each page that has blocks in this language."""
    cases = []
    for page in PAGES:
        texts = re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
        if texts:
            cases.append(pytest.param(texts, id=page.name))
    assert cases
    return cases


@pytest.mark.parametrize("texts", blocks("console"))
def test_commands_print_what_is_shown(texts, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for example in re.split(r"^\$ ", "".join(texts), flags=re.MULTILINE)[1:]:
        command, shown = example.split("\n", 1)
        said = subprocess.check_output(command, shell=True, cwd=tmp_path, env=environment, text=True, input="")
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(shown, said, flags), f"{command}\n{said}"


@pytest.mark.parametrize("texts", blocks("pycon"))
def test_python_prints_what_is_shown(texts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest("\n".join(texts), {}, "manual", None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples).failed == 0


def test_the_notebook_runs_and_draws(tmp_path):
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=str(tmp_path))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) >= 3


def links(page):
    """Each link or picture within the project, as its file and its anchor."""
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    for link in re.findall(r"\]\(([^)\s]+)\)", text):
        name, _, anchor = link.partition("#")
        if "://" not in link:
            yield (page.parent / name).resolve() if name else page, anchor


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_every_page_and_picture_can_be_reached_from_the_readme():
    reached = [ROOT / "README.md"]
    for page in reached:
        if page.suffix == ".md":
            reached += {target for target, _ in links(page)} - set(reached)
    pictures = [path for path in ROOT.glob("docs/images/*") if path.suffix in (".png", ".gif", ".svg")]
    assert set(PAGES + pictures) - set(reached) == set()


def test_the_summaries_of_speed_follow_from_the_measured_tables(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "bench")
    from summaries import SUMMARIES

    for page, name, table in SUMMARIES:
        assert f"<!-- {name} -->\n" + "\n".join(table()) + "\n\n" in page.read_text()
