import subprocess
import sys

import pytest

from tests.support import ROOT

SCRIPT = """
import threading, torch
from concurrent.futures import ThreadPoolExecutor
from paraphrase.core.lanes import side_by_side

torch.set_num_threads(2)
together = threading.Barrier(2, timeout=30)

def run(batch):
    together.wait()
    return batch, torch.get_num_threads()

print(list(side_by_side(run, "abcd")), *side_by_side(lambda _: torch.get_num_threads(), "a"))
print(ThreadPoolExecutor().submit(torch.get_num_threads).result())
"""


@pytest.mark.slow
def test_batches_run_together_on_a_core_each_and_other_threads_keep_every_core():
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=ROOT, text=True)
    assert printed.splitlines() == ["[('a', 1), ('b', 1), ('c', 1), ('d', 1)] 2", "2"]
