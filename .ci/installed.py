"""Uses an installed Callpath as a newcomer would. `.ci/wheel` runs this with the new venv's Python."""

import os
import re
import subprocess
import sys
import time
from importlib import metadata
from pathlib import Path

import httpx2

PACKAGES = ["config", "flows", "calls", "integrations", "templates"]
CANVAS_SOURCE = "flows/builder/"
CALLPATH = Path(sys.executable).with_name("callpath")
FLOW = {
    "format": 1,
    "name": "Desks",
    "opening": "speak",
    "steps": [
        {
            "id": "desk",
            "kind": "line",
            "line": "How can I help?",
            "paths": [
                {"to": "refund", "when": "ai", "condition": "The caller wants a refund."},
                {"to": "book", "when": "ai", "condition": "The caller wants to book an appointment."},
            ],
        },
        {"id": "refund", "kind": "end", "line": "It is on its way.", "outcome": "refunded"},
        {"id": "book", "kind": "end", "line": "See you then.", "outcome": "booked"},
    ],
}


def check_files(repo: str) -> None:
    tracked = subprocess.check_output(["git", "-C", repo, "ls-files", *PACKAGES], text=True).splitlines()
    wanted = {re.sub("^templates/", "config/templates/", name) for name in tracked}
    shipped = {str(file) for file in metadata.files("callpath") or []}
    missing = {name for name in wanted - shipped if not name.startswith(CANVAS_SOURCE)}
    assert not missing, f"Not installed: {sorted(missing)}"
    extra = [name for name in shipped if name.startswith(CANVAS_SOURCE) or "node_modules" in name]
    assert not extra, f"Installed for nothing: {sorted(extra)[:10]}"


def check_pages(web: httpx2.Client, agent: str) -> None:
    web.get("/admin/login/")
    login = {"username": "admin", "password": "newcomer", "csrfmiddlewaretoken": web.cookies["csrftoken"]}
    assert web.post("/admin/login/", data=login).is_redirect
    home = web.get("/admin/").raise_for_status().text
    own = web.get(f"/admin/flows/agent/{agent}/change/", follow_redirects=True).raise_for_status().text
    links = set(re.findall(r'href="(/(?:admin|api)/[^"#?]*)"', home + own)) - {"/admin/logout/"}
    pages = [web.get(link, follow_redirects=True).raise_for_status().text for link in sorted(links)]
    files = set(re.findall(r'"(/static/[^"?#]+\.\w+)', "".join([home, own, *pages])))
    for name in files:
        web.get(name).raise_for_status()
    for name in ("flows/admin.css", "flows/canvas/canvas.js", "callpath/callpath.js"):
        assert f"/static/{name}" in files, f"No page loads {name}."
    print(f"{len(pages)} pages load, with {len(files)} static files.")


def check_chat(web: httpx2.Client) -> str:
    agent = web.post("/api/v1/agents/", json={"flow": FLOW}).raise_for_status().json()["id"]
    web.post(f"/api/v1/agents/{agent}/publish/", json={}).raise_for_status()
    call = web.post("/api/v1/calls/", json={"agent": agent, "channel": "chat"}).raise_for_status().json()
    reply = web.post(f"/api/v1/calls/{call['id']}/messages/", json={"text": "I want my money back."}).json()
    assert (reply["said"], reply["outcome"]) == (["It is on its way."], "refunded"), reply
    print("A chat with no key reached its outcome.")
    return agent


def main(repo: str) -> None:
    check_files(repo)
    ours = ("OPENAI_", "CALLPATH_", "DATABASE_URL", "REDIS_URL", "PYTHONPATH")
    env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    env |= {"CALLPATH_HOME": str(Path("home").absolute()), "CALLPATH_ADMIN_PASSWORD": "newcomer"}
    command = [CALLPATH, "serve", "--port", "0"]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
            key = subprocess.check_output([CALLPATH, "createapikey", "CI"], env=env, text=True).split()[-1]
            with httpx2.Client(base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=60) as web:
                give_up = time.monotonic() + 600
                while not (health := web.get("/healthz")).is_success:
                    assert time.monotonic() < give_up, health.text
                    time.sleep(0.2)
                check_pages(web, check_chat(web))
        finally:
            server.terminate()
    assert server.returncode == 0


if __name__ == "__main__":
    main(sys.argv[1])
