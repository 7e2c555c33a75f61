import pytest

from tests.duplicates import fakes


@pytest.fixture
def ruler(monkeypatch):
    return fakes.install(monkeypatch.setattr)
