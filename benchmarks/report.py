"""Times rivals in turn and prints the figures as a Markdown table."""

import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence


def median_seconds(rivals: Mapping[str, Callable[[], object]], passes: int = 5) -> dict[str, float]:
    """The passes alternate, so that a slow spell of the machine hits every rival."""
    times: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(passes):
        for name, work in rivals.items():
            start = time.perf_counter()
            work()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
