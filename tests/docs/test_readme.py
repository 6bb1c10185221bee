"""The README and the manual. check_install.py runs the README's blocks that install, serve and test."""

import shutil

import pytest

from tests.docs.pages import EXAMPLES, blocks_of, run_block, run_readme_examples
from tests.support import ROOT


def test_the_examples_run(tmp_path, server):
    run_readme_examples(tmp_path, server)


def test_the_tutorial_runs(tmp_path, server):
    for block in blocks_of("docs/tutorial.md"):
        run_block(block, tmp_path, server)
    assert "photosynthesis, light reaction" in (tmp_path / "plant-themes.html").read_text()
    assert "cytoplasmic translation" in (tmp_path / "clusters.html").read_text()


@pytest.mark.parametrize(
    ("page", "shown"), [("library", "defense response to virus"), ("methods-expression", "virus 44 44")]
)
def test_a_page_s_python_runs(tmp_path, server, page, shown):
    shutil.copytree(ROOT / EXAMPLES, tmp_path, dirs_exist_ok=True)
    blocks = [block for block in blocks_of(f"docs/{page}.md") if block.language == "python"]
    assert shown in "".join(run_block(block, tmp_path, server) for block in blocks)
