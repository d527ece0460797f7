"""A viser server that only this machine can reach."""

import io
import socket
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

import viser

from ..reports.plain import inert

HOST = "127.0.0.1"


class PortError(Exception):
    pass


class _PrivateServer(viser.ViserServer):
    def request_share_url(self, verbose: bool = True) -> None:
        """Hiding the button is not enough: any page may send the message that it sends."""


@contextmanager
def serving(port: int, title: str) -> Iterator[viser.ViserServer]:
    """Port 0 is any free one."""
    try:
        socket.create_server((HOST, port)).close()  # viser would quietly take another
    except OSError as error:
        raise PortError(f"port {port} is in use or not allowed; choose another, or leave --port out") from error
    with redirect_stdout(io.StringIO()):  # its banner
        server = _PrivateServer(host=HOST, port=port, label=inert(title), verbose=False)
    try:
        server.gui.configure_theme(control_width="large", dark_mode=True, show_logo=False, show_share_button=False)
        server.gui.main_panel.dock_right()
        yield server
    finally:
        with redirect_stdout(io.StringIO()):
            server.stop()
