import asyncio

import httpx2


def test_the_server_is_healthy_and_serves_static_files(server):
    assert httpx2.get(f"{server.url}/healthz").json() == {"status": "ok"}
    assert httpx2.get(f"{server.url}/static/flows/icon.svg").text.startswith("<svg")


def test_staff_log_in(page, api, make_agent):
    make_agent()
    page.login()
    assert "Callpath" in page.title()
    assert api.get("/api/v1/agents/").json()["results"][0]["published_version"] == 1
    assert asyncio.run(asyncio.sleep(0, "loops still run")) == "loops still run"
