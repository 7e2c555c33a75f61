from tests.databases import database_url, postgresql, store  # noqa: F401
