import pytest

from paraphrase.api import projects
from paraphrase.errors import StaleError
from tests.store.projects import answer, fill


@pytest.fixture
def seen(workspace):
    fill(workspace.store, 3)
    return projects.get(workspace, "p")


def test_settings_from_a_stale_form_are_refused(workspace, seen):
    projects.save_settings(workspace, seen, labels_per_pair=2)
    with pytest.raises(StaleError, match="changed elsewhere"):
        projects.save_settings(workspace, seen, guideline="Be strict", labels_per_pair=1)
    now = projects.get(workspace, seen)
    assert (now.guideline, now.labels_per_pair) == ("", 2)
    assert projects.save_settings(workspace, seen, labels_per_pair=2) == now  # a double click
    assert projects.save_settings(workspace, now, guideline="Be strict").guideline == "Be strict"


def test_a_project_that_took_the_name_is_not_the_one_that_was_seen(workspace, seen):
    renamed = projects.rename(workspace, seen, "  old   p ")
    workspace.store.projects.create("p")
    with pytest.raises(StaleError, match="'p' has been renamed to 'old p'"):
        projects.save_settings(workspace, seen, blind=False)
    projects.delete(workspace, renamed, projects.totals(workspace, renamed))
    with pytest.raises(StaleError, match="'p' has been deleted"):
        projects.rename(workspace, seen, "q")
    assert [(each.name, each.blind) for each in projects.listed(workspace, built_in=False)] == [("p", True)]


def test_deleting_loses_only_what_was_agreed_and_forgets_the_preferences(workspace, seen):
    preferences, keys = workspace.store.preferences, [f"project/{seen.id}/x", f"project/{seen.id}0/x"]
    for key in keys:
        preferences.set(key, 0.5)
    shown = projects.totals(workspace, seen)
    answer(workspace.store, 0, "same")
    with pytest.raises(StaleError, match="not deleted"):
        projects.delete(workspace, seen, shown)
    projects.delete(workspace, seen, projects.totals(workspace, seen))
    assert [preferences.get(key) for key in keys] == [None, 0.5]
