"""Lets searches take turns. Python runs one thread at a time, and a completion must not wait behind eight searches."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

# A search that has run for this long no longer holds the others up.
_SECONDS_A_TURN = 0.05


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._queue: deque[object] = deque()  # The first has the turn.
        self._turn_began = 0.0

    @contextmanager
    def turn(self) -> Iterator[None]:
        ticket = object()
        with self._changed:
            self._queue.append(ticket)
            if len(self._queue) == 1:
                self._turn_began = time.monotonic()
            while ticket in self._queue and self._queue[0] is not ticket:
                if (seconds := self._turn_began + _SECONDS_A_TURN - time.monotonic()) > 0:
                    self._changed.wait(seconds)
                else:
                    self._pass_on()
        try:
            yield
        finally:
            with self._changed:
                if self._queue and self._queue[0] is ticket:
                    self._pass_on()

    def _pass_on(self) -> None:
        self._queue.popleft()
        self._turn_began = time.monotonic()
        self._changed.notify_all()
