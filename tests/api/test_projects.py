import pytest

from paraphrase.api import projects
from paraphrase.errors import StaleError
from tests.store.projects import answer, fill


@pytest.fixture
def seen(workspace):
    fill(workspace.store, 3)
    return workspace.store.projects.get("p")


def test_settings_from_a_stale_form_are_refused(workspace, seen):
    workspace.store.projects.change(seen, labels_per_pair=2)
    with pytest.raises(StaleError, match="changed elsewhere"):
        workspace.store.projects.change(seen, guideline="Be strict", labels_per_pair=1)
    now = workspace.store.projects.get(seen)
    assert (now.guideline, now.labels_per_pair) == ("", 2)
    assert workspace.store.projects.change(seen, labels_per_pair=2) == now  # a double click
    assert workspace.store.projects.change(now, guideline="Be strict").guideline == "Be strict"


def test_a_project_that_took_the_name_is_not_the_one_that_was_seen(workspace, seen):
    renamed = projects.rename(workspace, seen, "  old   p ")
    workspace.store.projects.create("p")
    with pytest.raises(StaleError, match="'p' has been renamed to 'old p'"):
        workspace.store.projects.change(seen, blind=False)
    workspace.store.projects.delete(renamed, workspace.store.projects.totals(renamed))
    with pytest.raises(StaleError, match="'p' has been deleted"):
        projects.rename(workspace, seen, "q")
    assert [(each.name, each.blind) for each in projects.listed(workspace, built_in=False)] == [("p", True)]


def test_deleting_loses_only_what_was_agreed_and_forgets_the_preferences(workspace, seen):
    preferences, keys = workspace.store.preferences, [f"project/{seen.id}/x", f"project/{seen.id}0/x"]
    for key in keys:
        preferences.set(key, 0.5)
    shown = workspace.store.projects.totals(seen)
    answer(workspace.store, 0, "same")
    with pytest.raises(StaleError, match="not deleted"):
        workspace.store.projects.delete(seen, shown)
    workspace.store.projects.delete(seen, workspace.store.projects.totals(seen))
    assert [preferences.get(key) for key in keys] == [None, 0.5]
