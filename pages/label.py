"""Label a project's pairs, at one key each."""

from paraphrase.ui.label.card import card
from paraphrase.ui.label.header import header, nothing_to_label
from paraphrase.ui.session import workspace
from paraphrase.ui.visitor import named_visitor

person = named_visitor()
project = header(person)
if workspace().store.projects.totals(project).pairs:
    card(project, person)
else:
    nothing_to_label(person)
