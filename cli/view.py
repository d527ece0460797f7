"""The `view` command and its options."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from .common import plain_errors, project_of, rule_options, say, settings_options
from .paths import SCENE, WithWildcards


@click.command()
@click.argument("file", type=SCENE, cls=WithWildcards)
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Serve here.  [default: any free]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@rule_options("List")
@settings_options
def view(file: Path, port: int, no_browser: bool, **flags: Any) -> None:
    """Open a file and its findings in the browser, and reload it whenever it is saved.

    Only this machine can reach the page. Press Ctrl+C to stop.
    """
    if find_spec("viser") is None:
        raise click.UsageError("view needs viser; run `pip install viser`, or install scenelint[view]")
    import webbrowser
    from functools import partial

    from ..viewer.checked import Checked
    from ..viewer.server import HOST, PortError, serving
    from ..viewer.viewer import Viewer

    project = partial(project_of, [file], flags | {"no_baseline": True})
    try:
        with plain_errors(file), serving(port, file.name) as server:
            viewer = Viewer(server, Checked(project()), project)
            address = f"http://{HOST}:{server.get_port()}/"
            click.echo(address)
            say(f"Showing {file} there. Press Ctrl+C to stop.")
            if not no_browser:
                webbrowser.open(address)
            while True:
                viewer.step()
    except PortError as error:
        raise click.BadParameter(str(error), param_hint="--port") from error
