import json

import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from integrations.speech.audio import silence, to_pcm, to_wav
from integrations.speech.providers import fetch_models
from tests.calls.voice.web_call import ended
from tests.support.browser import open_panel, with_a_microphone
from tests.support.voice_caller import spoken


def test_a_spoken_call_in_chromium(browser, server, api, start, tmp_path):
    fetch_models()
    words = spoken("I would like a refund.").at(48_000).samples
    microphone = tmp_path / "microphone.wav"
    microphone.write_bytes(
        to_wav(to_pcm(np.concatenate([silence(3, 48_000), words, silence(2, 48_000)])), 48_000)
    )
    talking = with_a_microphone(browser, f"--use-file-for-fake-audio-capture={microphone}")
    try:
        page = open_panel(talking.new_page(), server, call := start())
        page.get_by_text("Your code?").wait_for()
        page.get_by_role("button", name="0").click()
        page.get_by_role("button", name="7").click()
        page.get_by_text("Ended.").wait_for()
        shown = page.locator("li").all_inner_texts()
    finally:
        talking.close()

    stored = ended(api, call)
    assert (stored["outcome"], stored["collected_fields"]) == ("refunded", {"code": "07"})
    assert shown == [line["text"] for line in stored["transcript"]]
    assert stored["transcript"][0]["cut"] and "<b>Thanks.</b>" in shown


def test_the_same_panel_chats(browser, server, api, start):
    page = open_panel(browser.new_page(), server, call := start("chat"))
    page.get_by_label("Message").fill("A refund")
    page.keyboard.press("Enter")
    page.get_by_text("Your code?").wait_for()
    page.get_by_role("button", name="End", exact=True).click()
    page.get_by_text("Ended.").wait_for()
    assert page.locator("li.caller").all_inner_texts() == ["A refund"]
    assert ended(api, call)["outcome"] == "hung_up"
    page.close()


def test_a_page_with_no_microphone_says_so(browser, server, start):
    page = open_panel(browser.new_page(), server, start())
    page.get_by_text("microphone").wait_for()
    assert page.get_by_role("button", name="Start").is_visible()
    page.close()


def test_a_token_opens_only_its_own_call(start):
    mine, theirs = start(), start()
    with pytest.raises(InvalidStatus):
        connect(mine["socket_url"].replace(mine["id"], theirs["id"]))


def test_bad_frames_are_answered_and_too_many_end_the_call(api, start):
    bad = [
        b"\x01",
        "[",
        "[]",
        '{"type": "key", "key": "12"}',
        '{"type": "key", "key": []}',
        '{"type": "mark"}',
    ]
    with connect((call := start())["socket_url"]) as socket:
        for frame in bad * 4:
            socket.send(frame)
        told = [json.loads(frame) for frame in socket if isinstance(frame, str)]

    assert sum(frame["type"] == "error" for frame in told) == 20
    assert told[-1]["outcome"] == "failed"
    assert "couldn't be read" in ended(api, call)["notes"][0]["text"]


def test_a_second_socket_is_turned_away_and_the_first_carries_on(api, start):
    url = (call := start())["socket_url"]
    with connect(url, max_queue=None) as first:
        next(frame for frame in first if isinstance(frame, bytes))
        with connect(url) as second, pytest.raises(ConnectionClosed, match="4409"):
            while True:
                assert isinstance(second.recv(60), str)
        assert api.get(f"/api/v1/calls/{call['id']}/").json()["status"] == "live"
        first.send('{"type": "end"}')
        assert ended(api, call)["outcome"] == "hung_up"
