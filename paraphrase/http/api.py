"""The API. A route is a module with a `router`, named in ROUTES."""

from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from starlette.middleware import Middleware

from paraphrase.http import API_PATH, compare, diff, duplicates, failures, score
from paraphrase.http.bodies import BodyCheck

ROUTES = (compare, diff, score, duplicates)

# The guard checks the key. This only tells the description about it.
_KEY = HTTPBearer(auto_error=False, description="What follows `?key=` in your personal link, where people sign in.")


def create_api() -> FastAPI:
    """Mount it at API_PATH, behind the guard."""
    api = FastAPIOffline(
        title="Paraphrase workbench",
        version="1",
        summary="Decide whether two texts mean the same.",
        servers=[{"url": API_PATH}],
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None, "tryItOutEnabled": True, "defaultModelsExpandDepth": -1},
        telemetry={"tracing": False, "metrics": False, "logs": False},
        generate_unique_id_function=lambda route: route.name,
        middleware=[Middleware(BodyCheck)],
        dependencies=[Depends(_KEY)],
        responses=failures.DESCRIBED,
        exception_handlers=failures.HANDLERS,
    )
    for module in ROUTES:
        api.include_router(module.router)
    return api
