"""Serves the page with Waitress."""

import ipaddress
import logging
import signal
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import waitress

from whoosh_ko import InputError

from .app import INDEX, create_app
from .hosts import AcceptedHosts

_MOST_CONNECTIONS = 200
_THREADS = 16
# A request waits this long for the interpreter after each read and write. The default is five times as long.
_SECONDS_TO_SWITCH = 0.001


def run_server(
    folder: Path, host: str, port: int, names: Sequence[str], say: Callable[[str], None], **options: bool
) -> None:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error}") from None
    with listener:
        bound, port = listener.getsockname()[:2]
        shown = f"[{bound}]" if ":" in bound else bound
        is_loopback = ipaddress.ip_address(bound).is_loopback
        app = create_app(folder, AcceptedHosts([host, shown, *names], is_loopback=is_loopback), **options)
        # It warns whenever a request waits for a thread, which is usual here.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = waitress.create_server(
            app,
            sockets=[listener],
            threads=_THREADS,
            connection_limit=_MOST_CONNECTIONS,
            max_request_body_size=1 << 16,
            ident=None,
        )
        sys.setswitchinterval(_SECONDS_TO_SWITCH)
        # So that `demo --serve` removes its index.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        say(f"Serving on http://{shown}:{port}/ until Ctrl-C.")
        if not is_loopback:
            say("Anyone who can reach this address can read every document.")
        # Windows cannot delete the demo's index while it is open.
        with closing(app.extensions[INDEX]):
            server.run()
