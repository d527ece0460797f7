"""The commands that tell of rules and settings, and check nothing."""

import sys
from pathlib import Path
from typing import Any

import click

from .common import (
    complete_rule,
    format_option,
    plain_errors,
    plugins_option,
    project_of,
    rule_options,
    settings_options,
)
from .paths import INPUT, SCENES, WithWildcards

_config_option = click.option("--config", type=INPUT, help="Take the plugins from this settings file, not the nearest.")


@click.command()
@format_option("text", "json", "markdown")
@plugins_option
@_config_option
def rules(format: str, **flags: Any) -> None:
    """List the rules."""
    from ..reports.console.catalogue import write_list, write_reference
    from ..reports.formats.json import write_json
    from ..runner.project.plugin_rules import catalogue_of

    with plain_errors():
        catalogue = catalogue_of(project_of([Path()], flags).fallback.plugins if flags["allow_plugins"] else ())
    texts = sorted((rule.text for rule in catalogue.values()), key=lambda text: (text["family"], text["name"]))
    {"text": write_list, "json": write_json, "markdown": write_reference}[format](texts, sys.stdout)


@click.command()
@click.argument("rule", shell_complete=complete_rule)
@plugins_option
@_config_option
def explain(rule: str, **flags: Any) -> None:
    """Say what a rule reports, why it matters and how to fix it."""
    from ..reports.console.catalogue import write_explanation
    from ..rules import RULES, named
    from ..runner.project.plugin_rules import catalogue_of
    from ..schema.settings import SettingsError

    with plain_errors():
        config = None if rule in RULES else project_of([Path()], flags).fallback
        try:
            text = named(rule, catalogue_of(config.plugins if config else ())).text
        except SettingsError as error:
            if config and config.skipped_plugins:
                raise SettingsError(f"{error} (the rule of a plugin needs --allow-plugins)") from None
            raise
        write_explanation(text, sys.stdout)


@click.command()
@click.argument("path", type=SCENES, default=".", cls=WithWildcards)
@format_option("text", "json")
@click.option("--schema", is_flag=True, help="Print the JSON Schema of a settings file, for editors.")
@rule_options("Select")
@settings_options
def settings(path: Path, format: str, schema: bool, **flags: Any) -> None:
    """Show the settings in force for a file or a folder, and where each comes from."""
    from ..reports.console.settings import write_settings
    from ..reports.formats.json import write_json
    from ..runner.commands.settings import json_schema, settings_in_force

    if schema:
        write_json(json_schema(), sys.stdout)
        return
    with plain_errors():
        found = settings_in_force(project_of([path], flags))
    (write_json if format == "json" else write_settings)(found, sys.stdout)
