import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import scenelint
from scenelint.cli import main
from scenelint.rules import RULES
from support import needs_dask, run
from support.projects import checked, found, referring, settle, textured

pytestmark = pytest.mark.usefixtures("in_project")
ALLOW = "--allow-plugins"
PLUGIN = '''
from scenelint.plugin import Fault, rule

@rule("warning")
def short_name(context, *, least=5):
    """A name is short.

    Make it longer.
    """
    for node in context.graph.find("group", "d??r"):
        if len(node.name) < least:
            yield context.node_fault(node.index, f"{node.name} is short", "rename it", cause=node.name)
'''
SHORT = [("model.flt", "short-name")]


def with_body(*lines):
    return PLUGIN[: PLUGIN.index("    for node")] + "".join(f"    {line}\n" for line in lines)


@pytest.fixture
def plugin(write):
    def plugin(code=PLUGIN, settings=""):
        write(code, "tools/house.py"), write(f'plugins = ["tools/house.py"]\n{settings}', "scenelint.toml")

    write(textured("wall.rgb"))
    return plugin


@pytest.mark.parametrize(
    ("settings", "flags", "expected"),
    [
        ("", [], ["warning"]),
        ('severity.house = "error"', [], ["error"]),
        ("thresholds.short-name.least = 2", [], []),
        ('ignore = ["short-name"]', [], []),
        ('per-node-ignores.door = ["house"]', [], []),
        ("", ["--select", "short-name"], ["warning"]),
        ("", ["--select", "files"], []),
    ],
)
def test_settings_and_flags_hold_for_a_plugins_rule(settings, flags, expected, plugin):
    plugin(settings=settings)
    report = checked(ALLOW, *flags)
    assert [each["severity"] for each in report["findings"]] == expected
    assert "unchecked" not in report["summary"]
    skipped = checked(*flags)  # its names are not refused, though they are not known
    assert (skipped["findings"], skipped["summary"]["unchecked"]) == ([], 1)
    assert skipped["files"][0]["skipped_plugins"] == ["tools/house.py"]


def test_nothing_runs_a_plugin_without_the_flag(plugin):
    plugin(f"open('ran', 'w').close()\n{PLUGIN}")
    Path("r.json").write_text(json.dumps(checked()))
    commands = [
        "check --format sarif",
        "convert model.flt -o out.xml",
        "diff model.flt model.flt",
        "explain short-name",
        "fix --dry-run",
        "info .",
        "merge r.json",
        "pack model.flt -o packed.zip",
        "preview model.flt -o out.png --size 8 --highlight",
        "rules",
        "settings model.flt",
    ]
    for command in commands:
        assert run(*command.split()).exit_code == (2 if "explain" in command else 0), command
    scenelint.load("model.flt"), scenelint.fix(".", dry_run=True)
    assert scenelint.check("model.flt").summary.unchecked == 1
    assert [each.envvar for each in main.commands["check"].params if ALLOW in each.opts] == [None]
    assert not os.path.exists("ran")
    assert len(scenelint.check("model.flt", allow_plugins=True).findings) == 1
    assert os.path.exists("ran")
    assert "short-name" not in RULES


@pytest.mark.parametrize("format", ["text", "concise", "sarif", "junit", "github", "markdown", "html"])
def test_every_report_says_that_a_plugin_did_not_run(format, plugin):
    plugin()
    Path("r.json").write_text(json.dumps(checked()))
    result = run("check", "--format", format)
    assert "plugin tools/house.py did not run" in result.stderr
    for report in (result.stdout, run("merge", "r.json", "--format", format).stdout):
        assert "did not run without --allow-plugins" in report.replace("\\", "")
        assert "is in the baseline" not in report


def test_explain_rules_and_reports_have_its_text(plugin):
    plugin()
    Path("r.json").write_text(json.dumps(checked(ALLOW)))
    for command in ("explain short-name", "rules", "check --format sarif", "merge r.json --format sarif"):
        assert "A name is short." in run(*command.split(), ALLOW).stdout
    assert "short-name.least = 5" in run("explain", "short-name", ALLOW).stdout
    assert ALLOW in run("explain", "short-name").stderr
    assert "A rule of a plugin." in run("merge", "r.json", "--format", "sarif").stdout


def test_a_baseline(plugin):
    plugin()
    run("check", ALLOW, "--write-baseline", "b.json")
    assert checked(ALLOW, "--baseline", "b.json")["baseline"] == {"known": 1, "mended": 0}
    assert checked("--baseline", "b.json")["baseline"] == {"known": 0, "mended": 0}


def test_an_update_without_the_flag_keeps_its_known_findings(plugin):
    plugin()
    run("check", ALLOW, "--write-baseline", "b.json"), run("check", "--update-baseline", "b.json")
    assert checked(ALLOW, "--baseline", "b.json")["baseline"] == {"known": 1, "mended": 0}


@pytest.mark.parametrize("command", ["fix --dry-run", "diff empty.flt model.flt", "settings"])
def test_the_other_commands_pass_the_flag_on(command, plugin, write):
    plugin(), write(referring(), "empty.flt")
    arguments = [*command.split(), "--format", "json"]
    assert ["short-name" in run(*arguments, *flags).stdout for flags in ([], [ALLOW])] == [False, True]


def test_a_highlight(plugin):
    plugin()
    command = ["preview", "model.flt", "-o", "out.png", "--size", 8, "--highlight"]
    assert "plugin tools/house.py did not run" in run(*command).stderr
    assert "warning" not in run(*command, ALLOW).stderr


def test_its_code_and_the_flag_are_in_the_cache_key(plugin, loaded, tmp_path):
    plugin(), settle(tmp_path)
    assert (found(), found(ALLOW), found(), found(ALLOW), len(loaded)) == ([], SHORT, [], SHORT, 2)
    plugin(PLUGIN.replace("least=5", "least=2"))
    assert found(ALLOW) == []


def test_it_holds_only_under_the_settings_that_name_it(plugin, write):
    plugin(), write(textured(), "other/a.flt"), write("", "other/scenelint.toml")
    write(textured(), "sub/a.flt"), write('extend = "../scenelint.toml"', "sub/scenelint.toml")
    assert found(ALLOW, "--select", "house") == [*SHORT, ("sub/a.flt", "short-name")]
    assert 'did you mean "house"' in run("check", ALLOW, "--select", "hous").stderr


def test_an_installed_module(plugin, write, monkeypatch, tmp_path):
    write("", "site/our_rules/__init__.py"), write(PLUGIN, "site/our_rules/names.py")
    write('plugins = ["our_rules.names"]', "scenelint.toml"), settle(tmp_path)
    assert "no module named our_rules.names" in run("check", ALLOW).stderr
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert (found(), "our_rules" in sys.modules) == ([], False)
    assert found(ALLOW) == SHORT
    write("LEAST = 2", "site/our_rules/__init__.py")
    assert "changed since this process imported it" in run("check", ALLOW).stderr


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (PLUGIN.replace("short_name", "missing_texture"), 'a rule named "missing-texture" already'),
        (PLUGIN + PLUGIN, 'a rule named "short-name" already'),
        (PLUGIN.replace("short_name", "files"), "the name is taken by a family"),
        (PLUGIN.replace('"warning"', '"note", family="path-case"'), "its family, path-case, is taken"),
        (PLUGIN.replace("short_name", "shortName"), "lower-case"),
        (PLUGIN.replace('"warning"', '"fatal"'), "the severity must be"),
        (PLUGIN.replace('"warning"', '"note", fix="safe"'), "only built-in rules"),
        (PLUGIN.replace("least=5", "least='5'"), "a number or None"),
        (PLUGIN.replace('"""A name', 'x = """A name'), "it needs a docstring"),
        (PLUGIN.replace('@rule("warning")', "@rule"), "it has no rule"),
        ("\nimport no_such_module", "No module named 'no_such_module' (house.py, line 2)"),
        ("def (", "SyntaxError"),
        ("raise SystemExit(0)", "SystemExit"),
    ],
    ids=lambda text: "" if "\n" in text else text,
)
def test_a_plugin_that_cannot_be_used_is_refused(code, said, plugin):
    plugin(code)
    result = run("check", ALLOW)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("Error: scenelint.toml: plugin tools/house.py: ")
    assert said in result.stderr


@pytest.mark.parametrize(
    ("names", "said"),
    [('"a.py", "b.py"', "the name is taken by a.py"), ('"c.py"', "there is no file c.py"), ('"a/b"', "is neither")],
)
def test_a_wrong_list_of_plugins(names, said, write):
    write(PLUGIN, "a.py"), write(PLUGIN, "b.py"), write(f"plugins = [{names}]", "scenelint.toml")
    assert said in run("check", ALLOW).stderr


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("yield 1 / 0", "ZeroDivisionError: division by zero (house.py, line 10)"),
        ("raise SystemExit(0)", "SystemExit"),
        ("yield 'text'", "must yield faults"),
        ("yield context.primitive_fault([9], 'a', 'b', cause='')", "row numbers that the scene has"),
    ],
)
def test_a_rule_that_raises_fails_under_its_own_name_and_stops_no_other(line, said, plugin, write, loaded, tmp_path):
    plugin(with_body(line), 'severity.house = "note"'), write(textured("gone.rgb")), settle(tmp_path)
    result = run("check", ALLOW, "--format", "json")
    failure, other = json.loads(result.stdout)["findings"]
    assert (result.exit_code, failure["rule"], failure["severity"]) == (2, "short-name", "error")
    assert other["rule"] == "missing-texture"
    assert failure["message"].startswith("plugin tools/house.py raised ")
    assert said in failure["message"]
    assert run("check", ALLOW, "--write-baseline", "b.json").exit_code == 2
    assert ("short-name" in Path("b.json").read_text(), len(loaded)) == (False, 2)


def test_each_kind_of_fault_and_a_print_that_spoils_no_report(plugin):
    plugin(
        with_body(
            "print('looking')",
            "yield context.primitive_fault([0], 'a', 'b', cause='face')",
            "yield context.primitive_fault([], 'a', 'b', cause='none')",
            "yield Fault(message='a', help='b', cause='file')",
        )
    )
    assert [each["node"] for each in checked(ALLOW)["findings"]] == ["", "db/door/p"]


def test_spawned_workers(plugin, write):
    plugin(with_body("import os", "yield context.file_fault(str(os.getppid()), 'b', cause='')"))
    write(textured("wall.rgb"), "other.flt")
    code = (
        "import multiprocessing, os, sys, scenelint.cli, scenelint.runner.execute.workers as workers\n"
        "workers._WORK_WORTH_A_PROCESS = 100_000\n"
        "multiprocessing.set_start_method('spawn')\n"
        "scenelint.cli.main()"
    )
    command = [sys.executable, "-c", code, "check", ALLOW, "--jobs", "2", "--format", "json"]
    report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    parents = [each["message"] for each in report["findings"] if each["rule"] == "short-name"]
    assert (len(parents), str(os.getpid()) in parents) == (2, False)


@needs_dask
def test_dask_workers_that_outlive_an_edit(plugin):
    code = f"""
import pathlib
from click.testing import CliRunner
from distributed import LocalCluster
from scenelint.cli import main

local = dict(host="127.0.0.1", protocol="tcp", dashboard_address="127.0.0.1:0")
with LocalCluster(n_workers=1, processes=False, **local) as cluster:
    arguments = ["check", "--format", "concise", "--no-cache", "--scheduler", cluster.scheduler_address]
    print("short-name" in CliRunner().invoke(main, [*arguments, "{ALLOW}"]).stdout)
    print("short-name" in CliRunner().invoke(main, arguments).stdout)
    path = pathlib.Path("tools/house.py")
    path.write_text(path.read_text().replace("is short", "is brief"))
    print("door is brief" in CliRunner().invoke(main, [*arguments, "{ALLOW}"]).stdout)
"""
    plugin()
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout.split() == ["True", "False", "True"], result.stderr
