"""Worker processes that do not outlive their parent."""

import multiprocessing
import os
import shutil
import signal
import sys
import threading
from concurrent.futures import Executor, ProcessPoolExecutor
from multiprocessing.context import BaseContext

# Windows waits for at most 63 things at once, and a pool needs some of them itself.
_MOST_WORKERS_ON_WINDOWS = 60


def most_workers(jobs: int) -> int:
    return min(jobs, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else jobs


def worker_context() -> BaseContext:
    """Linux forks, unless the program chose to spawn. Python's default would run an unguarded script again."""
    if sys.platform == "linux" and multiprocessing.get_start_method(allow_none=True) != "spawn":
        return multiprocessing.get_context("fork")
    return multiprocessing.get_context()


def local_pool(jobs: int, folder: str) -> Executor:
    """If this process is killed, the workers remove `folder` and end too."""
    return ProcessPoolExecutor(
        most_workers(jobs), mp_context=worker_context(), initializer=start_worker, initargs=(folder,)
    )


def start_worker(folder: str | None = None) -> None:
    def follow_parent() -> None:
        """A forked worker shares the index's lock, so it must not outlive a writer that is killed."""
        if parent := multiprocessing.parent_process():
            parent.join()
            if folder:
                shutil.rmtree(folder, ignore_errors=True)
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=follow_parent, daemon=True).start()
