"""Everything that lasts, and the only code that touches the database.

A project is given by its name, or as the `Project` that a person saw: then a rename or deletion raises StaleError.
"""

from paraphrase.core.settings import Settings
from paraphrase.store.database import Database
from paraphrase.store.imports import Imports
from paraphrase.store.labels import Labels
from paraphrase.store.projects import Projects
from paraphrase.store.queue import Queue
from paraphrase.store.users import Users
from paraphrase.store.values import CountCache, Preferences


class Store:
    """Nothing is opened until the first query."""

    def __init__(self, settings: Settings) -> None:
        self.database = Database(settings)
        self.preferences = Preferences(self.database)
        self.counts = CountCache(self.database)
        self.projects = Projects(self.database)
        self.imports = Imports(self.database)
        self.labels = Labels(self.database)
        self.queue = Queue(self.database)
        self.users = Users(self.database)
