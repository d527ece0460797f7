"""The program's entry point. It imports the commands only once Ctrl-C is taken care of."""

import signal

from ._signals import exiting_on


def run() -> None:
    with exiting_on(signal.SIGINT):
        from .cli import main

        main(prog_name="scenelint")


if __name__ == "__main__":
    run()
