import re
import shlex
import shutil
from pathlib import Path

import pytest
from scenelint.cli import main
from scenelint.loader.xml.vocabulary import vocabulary
from scenelint.rules import RULES
from support import ROOT, SAMPLES, errors, run, stf

PAGES = [ROOT / "README.md", SAMPLES / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


@pytest.fixture
def _beside_the_samples(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path / "samples")
    monkeypatch.chdir(tmp_path)


def test_the_rule_reference_is_current():
    assert page("docs/rules.md") == run("rules", "--format", "markdown").stdout, "run `make docs`"


def test_every_rule_has_a_summary_and_an_explanation():
    assert [rule.name for rule in RULES.values() if "\n" in rule.summary or not rule.explanation] == []


def test_the_xml_reference_names_all_that_the_xsd_allows():
    words = set(vocabulary())
    for kind in vocabulary().values():
        words.update(kind.attributes, *(value.choices for value in kind.attributes.values()))
    assert words - set(re.findall("`([^`\n]+)`", page("docs/scene-xml.md") + page("docs/pex.md"))) == {"1"}


def test_every_option_is_documented():
    options = {option for command in main.commands.values() for each in command.params for option in each.opts}
    manual = "".join(map(page, PAGES))
    assert [option for option in options if option.startswith("--") and option not in manual] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page(path)):
        file = path.parent / target if target else path
        assert file.exists(), target
        if anchor:
            assert anchor in [
                re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall("#+ (.*)", page(file))
            ]


@pytest.mark.usefixtures("_beside_the_samples")
def test_the_readme_shows_what_really_happens():
    command, _, output = blocks("README.md", "console")[0].partition("\n")
    assert run(*command.split()[2:]).stdout == output


@pytest.mark.usefixtures("_beside_the_samples")
@pytest.mark.parametrize("path", [path for path in PAGES if "```sh\n" in page(path)], ids=lambda path: path.name)
def test_every_command_runs(path):
    stf.save(Path(), stf.world(stf.polygon()), name="town.stf")
    for command in re.findall("^scenelint (.*)", "".join(blocks(path, "sh")), re.MULTILINE):
        result = run(*shlex.split(command, comments=True))
        status = 1 if command.startswith("diff ") else 0  # its examples show a change
        assert result.exit_code == status, (command, result.output)


@pytest.mark.usefixtures("_beside_the_samples")
def test_the_examples_work(write, capsys):
    exec(blocks("docs/api.md", "python")[0], {})
    assert "textures/soot.rgb" in capsys.readouterr().out
    write(blocks("docs/settings.md", "toml")[0], "scenelint.toml")
    assert errors(write(blocks("docs/scene-xml.md", "xml")[0], "samples/xml/example.xml")) == []
