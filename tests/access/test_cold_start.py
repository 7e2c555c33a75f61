import subprocess
import sys

import pytest

from tests.support import ROOT

TRAIN_WHILE_OTHERS_COMPARE = """
from concurrent.futures import ThreadPoolExecutor
from paraphrase.core.pair import Pair
from paraphrase.api.workspace import Workspace

def train():
    from paraphrase.training.learner import AdapterLearner
    return AdapterLearner(workspace.models.active().record, precision="fp32")

def compare():
    return workspace.scorers.get("neural").score([Pair("open", "closed")])

workspace = Workspace()
with ThreadPoolExecutor(3) as visitors:
    for work in [visitors.submit(action) for action in (train, compare, compare)]:
        work.result()
"""


@pytest.mark.slow
def test_training_and_comparing_may_be_the_first_to_import_the_models_at_once(tiny_model):
    result = subprocess.run(
        [sys.executable, "-c", TRAIN_WHILE_OTHERS_COMPARE], cwd=ROOT, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr


def test_the_server_starts_with_what_plotly_takes_unlocked_from_other_threads():
    program = "import sys, paraphrase.ui.server; assert {'numpy', 'pandas'} <= set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
