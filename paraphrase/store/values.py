"""Values by key: preferences, and the article counts that were looked up live."""

import json
from collections.abc import Callable
from typing import Any

import sqlalchemy as sa

from paraphrase.store.database import Database
from paraphrase.store.schema import counts, preferences


class Preferences:
    """JSON values. An absent one reads as None."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, key: str) -> Any:
        with self._database.read() as connection:
            return _preference(connection, key)

    def set(self, key: str, value: Any) -> None:
        self.update(key, lambda _: value)

    def update(self, key: str, function: Callable[[Any], Any]) -> Any:
        """Atomically replace the value by `function(value)`, and return that. The function must not write."""
        with self._database.write() as connection:
            value = function(_preference(connection, key))
            connection.execute(_upsert(self._database, preferences), {"key": key, "value": json.dumps(value)})
        return value


class CountCache:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, source: str, query: str) -> int | None:
        with self._database.read() as connection:
            count: int | None = connection.scalar(sa.select(counts.c["count"]).filter_by(source=source, query=query))
        return count

    def put(self, source: str, query: str, count: int) -> None:
        with self._database.write() as connection:
            connection.execute(_upsert(self._database, counts), {"source": source, "query": query, "count": count})


def _preference(connection: sa.Connection, key: str) -> Any:
    return json.loads(connection.scalar(sa.select(preferences.c.value).filter_by(key=key)) or "null")


def _upsert(database: Database, table: sa.Table) -> sa.Insert:
    insert = database.insert(table)
    values = {column.name: insert.excluded[column.name] for column in table.c if not column.primary_key}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=values)
