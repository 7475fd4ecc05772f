"""A `scor` command in the background, to which things are done."""

import json
import signal
import subprocess
import time
from contextlib import suppress
from tempfile import TemporaryFile

import psutil

from tests.pipeline.runs import SCOR

PATIENCE_SECONDS = 1200


class Running:
    def __init__(self, *arguments, environment=None):
        self._errors = TemporaryFile("w+")  # noqa: SIM115
        self.process = psutil.Popen(
            [SCOR, *map(str, arguments)],
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=self._errors,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's background jobs ignore it
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(psutil.NoSuchProcess), self._errors:
            self.process.kill()

    @property
    def stderr(self):
        self._errors.seek(0)
        return self._errors.read()

    def wait_until(self, find):
        """Returns what was found, and fails if the command ends first."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := find()):
            assert self.process.poll() is None and time.monotonic() < deadline, self.stderr
            time.sleep(0.05)
        return found

    def succeeds(self):
        return self.process.wait(PATIENCE_SECONDS) == 0

    def descendants(self, word):
        return descendants(self.process, word)

    def survivors_of(self, number, victim=None):
        """Signals the command or one of its processes, and returns those that outlive the command."""
        children = self.process.children(recursive=True)
        (victim or self.process).send_signal(number)
        assert not self.succeeds()
        deadline = time.monotonic() + 20
        while (left := [one for one in children if is_running(one)]) and time.monotonic() < deadline:
            time.sleep(0.1)
        return left


def descendants(process, word):
    """Those whose command line holds a word."""
    found = []
    for child in process.children(recursive=True):
        with suppress(psutil.Error):
            found += [child] * (word in " ".join(child.cmdline()))
    return found


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def is_at(work, stage, step=""):
    """Whether a local run has started its engine, and reports this stage and a step that begins so."""
    progress = json.loads((work / "logs" / "progress.json").read_text())
    return progress["stage"] == stage and progress["step"] != "starting" and progress["step"].startswith(step)


def as_if_from_older_code(work):
    """Leaves a finished run's results published, and makes every stage do all its work again."""
    manifest = json.loads((work / "manifest.json").read_text())
    for stage, fingerprint in manifest["fingerprints"].items():
        (work / "files" / f"{stage}-{fingerprint}").rename(work / "files" / f"{stage}-older")
        (work / "stages" / f"{stage}.json").unlink()
        manifest["fingerprints"][stage] = "older"
    (work / "manifest.json").write_text(json.dumps(manifest))
    next((work / "trials").iterdir()).rename(work / "trials" / "older")
    return work
