"""Label a project's pairs, at one key each."""

from paraphrase.services import projects
from paraphrase.ui.label.card import card
from paraphrase.ui.label.header import header, nothing_to_label
from paraphrase.ui.label.naming import named_visitor
from paraphrase.ui.session import workspace

person = named_visitor()
project = header(person)
if projects.totals(workspace(), project).pairs:
    card(project, person)
else:
    nothing_to_label(person)
