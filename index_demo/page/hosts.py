"""Which Host headers the page answers.

A web site can point its own name at this machine, and so read the index through a visitor's browser. It cannot make
that browser send an address, or one of the machine's own names, as the Host header.
"""

import ipaddress
import socket
from collections.abc import Container, Iterable

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")


class AcceptedHosts(Container[str]):
    def __init__(self, names: Iterable[str], *, is_loopback: bool) -> None:
        self._is_loopback = is_loopback
        self._names = {host_name(name) for name in (*LOOPBACK_NAMES, *names, *(() if is_loopback else _own_names()))}

    def __contains__(self, name: object) -> bool:
        return name in self._names or (not self._is_loopback and _is_address(str(name)))


def host_name(header: str) -> str:
    """In lower case, and without its port."""
    name, _, port = header.lower().rpartition(":")
    return (name if name and port.isdecimal() else header.lower()).removesuffix(".")


def _own_names() -> list[str]:
    own = socket.gethostname()
    short = own.partition(".")[0]
    return [own, short, f"{short}.local", socket.getfqdn()]


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name.removeprefix("[").removesuffix("]"))
    except ValueError:
        return False
    return True
