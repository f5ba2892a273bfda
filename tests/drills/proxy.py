"""deploy/nginx.conf, with TLS, in front of two servers that each have a home of their own."""

import asyncio
import json
import re
import shutil
import subprocess
import sys
from types import SimpleNamespace

import httpx2
from websockets.sync.client import connect

from tests.support.install import MANAGE, REPO, Install, YesCaller, free_port, new_call, publish
from tests.support.stepped_call import end, flow_of
from tests.support.stock import FLOW, add_carrier, get, post, recorded_call, services
from tests.support.twilio_server import TwilioServer, wait_for

SETTINGS = {
    "CALLPATH_HTTPS_ONLY": "1",
    "CALLPATH_ADMIN_PASSWORD": "behind a proxy",
    "CALLPATH_SECRET_KEY": "a key that is only ever used by this drill, and long enough to pass",
    "CALLPATH_ENCRYPTION_KEY": "another key",
    "CALLPATH_DRAIN_SECONDS": "0.1",
}


def start_nginx(install, port, servers):
    home, site = install.home, (REPO / "deploy/nginx.conf").read_text()
    certify = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem -subj /CN=drill"
    )
    subprocess.run(
        [*certify.split(), "-addext", "subjectAltName=IP:127.0.0.1"],
        cwd=home,
        check=True,
        capture_output=True,
    )
    for sample, ours in {
        ":8001": f":{servers[0].port}",
        ":8002": f":{servers[1].port}",
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/callpath": str(home),
        "/var/log/nginx": str(home),
    }.items():
        site = site.replace(sample, ours)
    whole = f"daemon off; pid {home}/nginx.pid; error_log {home}/error.log; events {{}} http {{ {site} }}"
    (home / "nginx.conf").write_text(whole)
    nginx = install.enter_context(subprocess.Popen([shutil.which("nginx"), "-c", home / "nginx.conf"]))
    install.callback(nginx.terminate)
    wait_for((home / "nginx.pid").exists)


def on_its_own_machine(install, name):
    (home := install.home / name).mkdir()
    (home / "media").symlink_to(install.home / "media")
    install.env = install.env | {"CALLPATH_HOME": str(home)}
    return install


def test_everything_works_through_nginx(browser, monkeypatch):
    url = f"https://127.0.0.1:{(port := free_port())}"
    with Install(**services(), **SETTINGS, CALLPATH_PUBLIC_URL=url) as install, TwilioServer() as twilio:
        install.callback(lambda: print(install.log.read_text()))  # Shown when the drill fails.
        (install.home / "media").mkdir()
        on_its_own_machine(install, "workers").start_workers()
        servers = [on_its_own_machine(install, name).serve() for name in ("one", "two")]
        for server in servers:
            install.wait_for(server, "readyz")
        start_nginx(install, port, servers)
        monkeypatch.setenv("SSL_CERT_FILE", str(install.home / "fullchain.pem"))
        client = httpx2.Client(base_url=f"{url}/api/v1/", headers=servers[0].api.headers, timeout=60)
        site = SimpleNamespace(api=install.enter_context(client))

        check = [sys.executable, *MANAGE, "check", "--deploy", "--fail-level", "WARNING"]
        subprocess.run(check, env=install.env, check=True)
        assert [site.api.get(f"{url}/{path}").status_code for path in ("readyz", "metrics")] == [200, 404]

        agent = publish(site, FLOW)
        use_the_admin(browser, url, agent)
        with connect(post(site, "calls/", agent=agent, channel="chat")["socket_url"]) as chat:
            for _ in range(2):
                chat.send('{"text": "Yes."}')
            assert [json.loads(frame) for frame in chat][-1]["outcome"] == "confirmed"
        recording = get(site, f"calls/{recorded_call(site, agent)}/")["recording_url"]
        assert [site.api.get(recording).content[:4] for _ in servers] == [b"RIFF"] * 2

        greeter = publish(site, flow_of(end(outcome="greeted")))
        twilio.ring_in(add_carrier(site, twilio, greeter)["inbound_url"])
        post(site, "calls/", agent=greeter, channel="phone", ignore_hours=True, to="+12025550143")
        wait_for(lambda: len(get(site, "calls/?channel=phone&status=ended")["results"]) == 2)
        phoned = get(site, "calls/?channel=phone")["results"]
        assert [(call["outcome"], call["notes"]) for call in phoned] == [("greeted", [])] * 2

        asyncio.run(
            kill_under_calls(servers[0], [YesCaller(new_call(site, agent), [port]) for _ in range(4)])
        )
        logs = "".join((install.home / name).read_text() for name in ("callpath.log", "error.log"))
        assert "token=" not in logs and len(set(re.findall(r" 200 (127[\d.:]+) ", logs))) == 2
        assert "ERROR" not in install.log.read_text()


def use_the_admin(browser, url, agent):
    with browser.new_context(base_url=url, ignore_https_errors=True) as context:
        page = context.new_page()
        page.goto(f"/admin/flows/agent/{agent}/canvas/")
        page.fill("[name=username]", "admin")
        page.fill("[name=password]", SETTINGS["CALLPATH_ADMIN_PASSWORD"])
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Settings").click()
        with page.expect_response(lambda answer: answer.request.method == "POST") as saved:
            page.get_by_label("Name", exact=True).fill("Renamed")
        assert saved.value.ok and all(cookie["secure"] for cookie in context.cookies())
        page.get_by_role("button", name="Playground").click()
        playground = page.frame_locator("iframe")
        playground.get_by_role("button", name="Start chat").click()
        playground.locator(".said-text").first.wait_for()


async def kill_under_calls(server, callers):
    calls = asyncio.gather(*(caller.run() for caller in callers))
    await asyncio.to_thread(wait_for, lambda: all(caller.lines for caller in callers))
    server.kill()
    await asyncio.wait_for(calls, 60)
    assert {caller.outcome for caller in callers} == {"confirmed"} and any(caller.gaps for caller in callers)
