"""A local run that is killed outright, or by Ctrl-C, in every stage."""

import signal

from safetensors.torch import load_file
from torch.testing import assert_close

from scor_core.config.loading import load_settings
from scor_core.stages import stages_for
from tests.pipeline.faults import Running, as_if_from_older_code, is_at
from tests.pipeline.runs import assert_same_results, called, scor, settings

QUESTIONS = (["forecast"], ["forecast", "--concept", "optical flow"], ["evaluate"])
STEPS = {"train": "live link", "score": "pairs of", "evaluate": "finished"}


def test_the_last_results_stay_and_the_same_command_ends_with_the_same_rows(whole, copy, capsys):
    def answers():
        return [called(capsys, *question, "--work", copy) for question in QUESTIONS]

    published, command = (
        answers(),
        ("run", whole.source, "--work", as_if_from_older_code(copy), *settings("ray.workers=2")),
    )
    for number, stage in enumerate(stages_for(load_settings())):
        step = STEPS.get(stage.name) or "reading" * (stage.name == "ingest") or stage.tables[0]
        with Running(*command) as run:
            run.wait_until(lambda: is_at(copy, stage.name, step) or (copy / f"stages/{stage.name}.json").exists())  # noqa: B023
            assert run.survivors_of((signal.SIGKILL, signal.SIGINT)[number % 2]) == [], stage.name
        assert answers() == published, stage.name
    scor(*command)
    assert_same_results(whole.work, copy)
    (trained,) = (path for path in copy.glob("files/train-*") if path.name != "train-older")
    for path in trained.glob("*/*.safetensors"):
        assert_close(load_file(path), load_file(copy / "files/train-older" / path.relative_to(trained)), atol=0, rtol=0)
