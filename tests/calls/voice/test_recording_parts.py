"""A recording whose server dies, on a folder and in a bucket."""

import asyncio
import io
import json
import time
import wave
from datetime import timedelta

import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone
from websockets.sync.client import connect

from calls.lifecycle.transitions import create_call
from calls.live.database import query
from calls.models import Call, OpenRecording
from calls.records import personal_data
from calls.records.models import Retention
from calls.records.tasks import apply_retention
from calls.voice import pipeline, recording_parts
from flows.base.storage import names_under
from integrations.speech.audio import from_pcm, to_pcm
from tests.calls.voice.web_call import keypad
from tests.support.bucket_server import bucket  # noqa: F401
from tests.support.install import Install, new_call, publish
from tests.support.stepped_call import end, flow_of
from tests.support.twilio_server import wait_for
from tests.support.voice_caller import BYE, LISTEN, Caller, until

HUM = 0.01  # a level that nobody takes for speech


def sides(file):
    with wave.open(file) as reader:
        return from_pcm(reader.readframes(reader.getnframes())).reshape(-1, 2).T


def parts():
    return list(names_under(recording_parts.FOLDER))


def join_abandoned():
    for call_id in recording_parts.abandoned():
        recording_parts.join(call_id)


def end_long_ago(call):
    long_ago = timezone.now() - timedelta(days=2)
    Call.objects.filter(pk=call.pk).update(status="ended", created_at=long_ago, ended_at=long_ago)


@pytest.mark.parametrize("kept_in", ["folder", "bucket"])
def test_a_killed_servers_part_is_joined_with_the_rest(kept_in, request):
    store = request.getfixturevalue("bucket") if kept_in == "bucket" else None
    with Install(**(store.env if store else {})) as install:

        def files():
            local = (str(path) for path in (install.home / "media").rglob("*") if path.is_file())
            return store.names() if store else list(local)

        def hum(line, level, until):
            give_up = time.monotonic() + 60
            while not until():
                assert time.monotonic() < give_up
                line.send(to_pcm(np.full(3200, level)))
                time.sleep(0.2)

        server = install.wait_for(install.serve())
        call = new_call(server, publish(server, flow_of(keypad("room"), end(), settings={"record": True})))
        with connect(call["socket_url"], max_queue=None) as line:
            hum(line, HUM, until=lambda: len(files()) > 1)
            server.kill()
        server.wait()
        server = install.wait_for(install.serve(server.port))
        with connect(call["socket_url"], max_queue=None) as line:
            next(frame for frame in line if isinstance(frame, bytes))
            stop = time.monotonic() + 1
            hum(line, -HUM, until=lambda: time.monotonic() > stop)
            line.send('{"type": "end"}')
            list(line)

        wait_for(lambda: [name.rpartition("/")[2] for name in files()] == [f"{call['id']}.wav"], 30)
        theirs, ours = sides(io.BytesIO(server.api.get(f"calls/{call['id']}/recording/").content))
        assert "ERROR" not in install.log.read_text()
    before, after = np.flatnonzero(theirs > 0), np.flatnonzero(theirs < 0)
    assert len(before) > 2 * 16_000 and len(after) > 8_000 and before[-1] < after[0]
    assert ours[: before[-1]].any() and ours[before[-1] :].any()


@pytest.fixture
async def dying(transactional_db, make_agent, provider, settings, tmp_path, monkeypatch):
    """A recorded call that has stored a part with the caller's words, and a way to end its process."""
    settings.MEDIA_ROOT = tmp_path
    monkeypatch.setattr(recording_parts, "EVERY", 0.2)
    words = iter(["It is 4242 4242.", "4242 4242."])
    heard = [""]
    provider.answer = lambda request: request.reply(200, json.dumps({"text": heard[0]}).encode())
    steps = [
        LISTEN | {"id": name, "line": "Yes?", "paths": [{"to": to, "when": "always"}]}
        for name, to in ("ab", "bc")
    ]
    steps += [LISTEN | {"id": "c", "line": "Yes?"}, BYE]
    flow = flow_of(
        *steps, opening="speak", settings={"record": True}, models={"listen": {"provider": "openai"}}
    )
    caller = Caller()
    caller.call = await query(
        lambda: create_call(make_agent(flow).published, "phone", to_number="+14155550123")
    )
    running = asyncio.create_task(pipeline.run(caller.call.pk, caller))

    async def answer():
        heard[0], lines = next(words), caller.lines
        await caller.say(0.3, "Here is the number.", 0.5)
        await caller.hears(lines + 1)
        await asyncio.sleep(1.5)

    async def die():
        async def nothing(self): ...

        monkeypatch.setattr(recording_parts.Keeper, "finish", nothing)
        running.cancel()
        await asyncio.wait([running])
        await asyncio.sleep(0.2)  # for a part that is being written
        await query(end_long_ago, caller.call)

    caller.answer, caller.die = answer, die
    await caller.hears(1)
    await answer()
    await until(parts)
    yield caller
    running.cancel()
    await asyncio.wait([running])


async def recorded(caller):
    await query(join_abandoned)
    assert not parts() and not await query(OpenRecording.objects.exists)
    return sides((await query(Call.objects.get, pk=caller.call.pk)).recording.path)


async def test_a_call_that_never_came_back_keeps_its_sound_and_not_half_a_file(dying):
    await dying.die()
    default_storage.save(f"{recording_parts.FOLDER}/{dying.call.pk}/9999999999-x", ContentFile(b"gAAAA"))
    theirs, ours = await recorded(dying)
    assert abs(theirs).max() > 0.01 and ours.any()


async def test_stored_words_that_prove_to_be_half_a_card_are_silent_after_a_crash(dying):
    await dying.answer()
    await dying.die()
    assert not any(b"WAVE" in default_storage.open(name).file.read(12) for name in parts())
    theirs, ours = await recorded(dying)
    assert not theirs.any() and ours.any()


@pytest.mark.parametrize("how", ["erased", "expired", "deleted"])
async def test_nothing_is_left_of_parts_whose_recording_must_go(dying, how):
    await dying.die()
    call = dying.call
    if how == "erased":
        await query(personal_data.erase_calls, call.workspace_id, [call.pk])
    elif how == "expired":
        await query(Retention.objects.create, workspace_id=call.workspace_id, recording_days=1)
        await query(apply_retention)
    else:
        await query(call.delete)
        await query(join_abandoned)
    assert not list(names_under()) and not await query(OpenRecording.objects.exists)
