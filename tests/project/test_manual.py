"""What the README and the manual show is what the commands and the API give."""

import pytest
from manual import PAGES, ROOT, in_bash, with_real_output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_show_real_output(page):
    assert page.read_text() == with_real_output(page), "run tests/support/manual.py"


def test_the_recipe_that_trains_runs_on_a_small_corpus(tmp_path, monkeypatch):
    section = (ROOT / "docs" / "recipes.md").read_text().partition("## Train on your own")[2]
    recipe = section.partition("```bash\n")[2].partition("```")[0]
    monkeypatch.chdir(tmp_path)
    for part in ("train", "dev", "test"):
        (tmp_path / f"{part}.conll").symlink_to(ROOT / "docs" / "samples" / "rulings.conll")
    (tmp_path / "old.ptnlp").symlink_to(ROOT / "ptnlp" / "models" / "ner.ptnlp")
    done = in_bash(recipe, "-e", "-o", "pipefail")
    assert done.returncode == 0, done.stderr
    assert "too little text to tell" in done.stdout
    assert "LEGISLACAO" in (tmp_path / "errors.html").read_text()
