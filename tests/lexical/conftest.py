import pytest

from paraphrase.resources import Resources
from paraphrase.text.analyser import Analyser
from tests.support import MIRROR, require


@pytest.fixture(scope="session")
def analyser(tmp_path_factory):
    """Without CatVar, as on a machine that cannot fetch it."""
    folder = tmp_path_factory.mktemp("no-catvar")
    return Analyser(Resources(folder, folder / "empty-mirror"))


@pytest.fixture(scope="session")
def catvar_analyser(tmp_path_factory, analyser):
    with_catvar = Analyser(Resources(tmp_path_factory.mktemp("catvar"), require(MIRROR, "PARAPHRASE_MIRROR")))
    with_catvar.entity_tagger = analyser.entity_tagger
    return with_catvar
