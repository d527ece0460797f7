"""A viser server that only this machine can reach."""

import io
import socket
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from functools import partial
from unittest.mock import patch

import viser
import websockets.asyncio.server
from websockets.typing import Origin

from ..reports.plain import inert

HOST = "127.0.0.1"


class PortError(Exception):
    pass


class _PrivateServer(viser.ViserServer):
    def request_share_url(self, verbose: bool = True) -> None:
        """Hiding the button is not enough: any page may send the message that it sends."""


def _only_own_page(port: int) -> AbstractContextManager[object]:
    """A browser lets any site open a WebSocket to this machine, and viser has no option to refuse them."""
    origins = [Origin(f"http://{host}:{port}".removesuffix(":80")) for host in (HOST, "localhost")]
    return patch.object(websockets.asyncio.server, "serve", partial(websockets.asyncio.server.serve, origins=origins))


@contextmanager
def serving(port: int, title: str) -> Iterator[viser.ViserServer]:
    """Port 0 is any free one."""
    try:
        with socket.create_server((HOST, port)) as trial:  # viser would quietly take another
            port = trial.getsockname()[1]
    except OSError as error:
        raise PortError(f"port {port} is in use or not allowed; choose another, or leave --port out") from error
    with _only_own_page(port), redirect_stdout(io.StringIO()):  # its banner
        server = _PrivateServer(host=HOST, port=port, label=inert(title), verbose=False)
    try:
        server.gui.configure_theme(control_width="large", dark_mode=True, show_logo=False, show_share_button=False)
        server.gui.main_panel.dock_right()
        yield server
    finally:
        with redirect_stdout(io.StringIO()):
            server.stop()
