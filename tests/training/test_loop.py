import numpy as np
import pytest
import torch

from paraphrase.scorers.models import ModelRecord
from paraphrase.training.calibration import calibrate
from paraphrase.training.learner import AdapterLearner
from paraphrase.training.loop import Example, Schedule, fit
from tests.training.tickets import tickets

EXAMPLES = [Example(pair, label) for pair, label in tickets(32)]


def learner(base):
    torch.manual_seed(0)
    return AdapterLearner(ModelRecord("transformer", "", 0, str(base)))


@pytest.mark.parametrize("schedule", [Schedule(3, 1e-2, 8), Schedule(3, 0.9, 16, "adadelta", both_orders=True)])
def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(tiny_base, tmp_path, schedule):
    whole, steps = learner(tiny_base), []
    fit(whole, EXAMPLES, schedule)

    def crash(note, done, total):
        if done == 6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit(learner(tiny_base), EXAMPLES, schedule, checkpoint_file=tmp_path / "run", progress=crash)
    resumed = learner(tiny_base)
    fit(resumed, EXAMPLES, schedule, checkpoint_file=tmp_path / "run", on_loss=lambda step, _: steps.append(step))

    assert steps == list(range(4, 12))
    torch.testing.assert_close(resumed.network.state_dict(), whole.network.state_dict())


def test_another_runs_checkpoint_is_ignored(tiny_base, tmp_path):
    steps, schedule = [], Schedule(1, 1e-2, 8)
    fit(learner(tiny_base), EXAMPLES, schedule, checkpoint_file=tmp_path / "run")
    fit(
        learner(tiny_base),
        EXAMPLES[1:],
        schedule,
        checkpoint_file=tmp_path / "run",
        on_loss=lambda n, _: steps.append(n),
    )
    assert steps == [0, 1, 2, 3]


def test_calibration_recovers_a_known_distortion_but_not_from_a_handful():
    chance = np.random.default_rng(0)
    log_odds = chance.normal(0, 3, 20_000)
    labels = (chance.random(20_000) < 1 / (1 + np.exp(-(0.5 * log_odds - 1)))).astype(float)
    assert calibrate(log_odds, labels) == pytest.approx((0.5, -1), abs=0.05)
    assert calibrate(np.array([1.0, 2.0]), np.array([1.0, 1.0])) == pytest.approx((1, 0), abs=0.1)
    assert calibrate(np.zeros(0), np.zeros(0), 0.8, 0.1) == (0.8, 0.1)
