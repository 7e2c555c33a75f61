"""Each route's real answer is what the OpenAPI page says it is: no key is missing from either."""

import pytest
import requests
from pydantic import TypeAdapter

from paraphrase.http.api import ROUTES
from tests.access.api import serving_api

pytestmark = pytest.mark.slow

FAQ = [{"id": 1, "text": "Where is my order?"}, {"id": 2, "text": "Where is my order now?"}, {"id": 3, "text": ""}]
PAIR = {"a": "Ada opened 3 shops in Paris.", "b": "Four shops were opened by Ada in Rome."}
BODIES = {
    "/compare": PAIR,
    "/diff": PAIR,
    "/score": {"pairs": [list(PAIR.values()), ["", ""]], "bad_rows": "nan"},
    "/dedupe": {"rows": FAQ, "column": "text"},
    "/match": {"rows": FAQ, "against": FAQ, "column": "text"},
    "/lists/{name}": {"rows": FAQ, "column": "text"},
    "/lists": None,
}


def test_every_answer_is_as_it_is_described(workspace, tiny_model):
    with serving_api(workspace) as url:
        for route in (route for module in ROUTES for route in module.router.routes if route.status_code != 204):
            (method,) = route.methods
            answer = requests.request(method, url + route.path.format(name="faq"), json=BODIES[route.path])
            assert answer.status_code == 200, (route.path, answer.text)
            described = TypeAdapter(route.response_model)
            assert described.dump_python(described.validate_json(answer.text), mode="json") == answer.json()
