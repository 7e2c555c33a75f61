"""Run the recipes of shipped transformers, and put what they make into the package.

python -m recipes.ship strict intent

Checkpoints stay in the home folder. So a stopped run resumes, and `intent` takes the weights that `strict` has trained.
"""

import shutil
import sys
from dataclasses import replace
from datetime import UTC, datetime

from paraphrase.api.workspace import Workspace
from paraphrase.cli.console import progress_bar
from paraphrase.core.settings import Settings
from paraphrase.scorers.models import ADAPTER_FILE, SHIPPED, Model
from paraphrase.training.plan import Plan
from recipes.models import RECIPES

FOLDERS = {"strict": "general-strict", "intent": "general-intent"}
SHARES_WEIGHTS = {"intent": "strict", "intent-fast": "strict-fast"}


def ship(workspace: Workspace, name: str) -> None:
    recipe, owner = RECIPES[name], SHARES_WEIGHTS.get(name, name)
    draft = Settings().home / "recipes" / owner
    draft.mkdir(parents=True, exist_ok=True)
    record = replace(recipe.record, created=datetime.now(UTC).isoformat(timespec="seconds"), recipe=name)
    with progress_bar() as progress, workspace.runs.running(Plan(recipe=name), progress) as reporter:
        recipe.train(0, workspace.resources, draft, draft.with_suffix(".checkpoint"), reporter)
        record.write(draft)
        scorer = workspace.scorers.transformer(Model.read(draft))
        record = recipe.calibrated(scorer, recipe.development(workspace.resources), reporter)
    weights = SHIPPED[FOLDERS.get(owner, owner)]
    shutil.copyfile(draft / ADAPTER_FILE, weights / ADAPTER_FILE)
    replace(record, weights_of=None if owner == name else weights.name).write(SHIPPED[FOLDERS.get(name, name)])


if __name__ == "__main__":
    for name in sys.argv[1:]:
        ship(Workspace(Settings()), name)
