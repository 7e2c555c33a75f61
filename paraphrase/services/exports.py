"""A project as a table: its final labels, or its whole log."""

from __future__ import annotations

from typing import TYPE_CHECKING

from paraphrase.files.writer import FORMATS as FORMATS
from paraphrase.files.writer import Format as Format
from paraphrase.labelling.exporting import Export, every_event, final_labels

if TYPE_CHECKING:
    from paraphrase.services.workspace import Workspace


def project_table(workspace: Workspace, project: str, *, events: bool = False) -> Export:
    return (every_event if events else final_labels)(workspace.store, project)
