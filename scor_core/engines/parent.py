"""A job's tie to the `scor` command that started it."""

import os
import shutil
import signal
import sys
from contextlib import suppress
from threading import Thread

import psutil

TEMPORARY_VARIABLE = "SCOR_CHILD_FOLDER"
"""Set for a child process, which shares its parent's lock. It names a short-named folder that goes with the child."""

LEASE_VARIABLE, CODE_VARIABLE = "SCOR_LEASE", "SCOR_CODE"
"""The command's lease and the digest of its code. A job on another machine gets only these."""


def is_child() -> bool:
    return TEMPORARY_VARIABLE in os.environ


def is_launched() -> bool:
    """Whether a command started this job, here or elsewhere, and has checked its inputs."""
    return LEASE_VARIABLE in os.environ


def die_with_parent() -> None:
    """A child's standard input is a pipe from the command. It closes when that ends, however it ends."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                process.kill()
        shutil.rmtree(os.environ[TEMPORARY_VARIABLE], ignore_errors=True)
        os.killpg(0, signal.SIGKILL)

    if is_child():
        Thread(target=watch, daemon=True).start()
