"""Chooses where `index` builds its segments: on this machine's cores or on a Dask cluster."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from whoosh_ko import InputError, MissingExtraError

_WAIT_SECONDS = 10


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def writer_options(jobs: int | None, scheduler: str | None) -> Iterator[dict[str, Any]]:
    if scheduler is None:
        yield {"jobs": jobs or usable_cores()}
        return
    with MissingExtraError.around_imports("dask", "--scheduler"):
        from distributed import Client, KilledWorker
    try:
        client = Client(scheduler, timeout=_WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{scheduler}: no Dask scheduler answers there ({error})") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_WAIT_SECONDS)
        except TimeoutError:
            raise InputError(f"{scheduler}: this Dask cluster has no workers") from None
        try:
            yield {
                "executor": client.get_executor(pure=False),
                "jobs": jobs or sum(client.nthreads().values()),
            }
        except (KilledWorker, ModuleNotFoundError) as error:
            raise InputError(f"{scheduler}: the cluster's workers failed, so nothing was indexed ({error})") from None
