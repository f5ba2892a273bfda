from typing import Any


def __getattr__(name: str) -> Any:
    # Made on demand: DRF imports this package's classes while its own views are still loading.
    if name != "router":
        raise AttributeError(name)
    from flows.api.agents import router

    return router
