import asyncio

import pytest

from calls.live.database import query
from flows.spec.base import Model
from integrations.models import Provider
from integrations.speech import publish_warnings, trial
from integrations.speech.accounts import Accounts
from integrations.speech.base import SpeechFailed, Voice
from integrations.speech.providers import listen_choices, voice_for
from tests.integrations.speech.spoken import flow
from tests.support.speech_servers import KEY

ADD = "/admin/integrations/provider/add/"


@pytest.fixture(autouse=True)
def _loopback_is_allowed(settings):
    settings.CALLPATH_ALLOWED_NETWORKS = ["127.0.0.0/8"]


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("", ""),
        ("api.eu.deepgram.com", "https://api.eu.deepgram.com"),
        (" wss://api.in.deepgram.com/v2/listen?model=flux-general-en", "https://api.in.deepgram.com"),
        ("https://api.au.deepgram.com/v1/", "https://api.au.deepgram.com"),
    ],
)
def test_an_address_may_be_pasted_as_the_docs_write_it(staff, typed, stored):
    staff.post(ADD, {"name": "deepgram", "kind": "deepgram", "api_key": KEY, "base_url": typed})
    assert Provider.objects.get().base_url == stored


@pytest.mark.parametrize(
    ("given", "fields"),
    [({"kind": "elevenlabs"}, {"api_key", "voice"}), ({"kind": "llm"}, {"base_url", "model"})],
)
def test_each_kind_needs_its_own_fields(staff, given, fields):
    assert set(staff.post(ADD, {"name": "one", **given}).context["adminform"].form.errors) == fields


def test_a_stored_key_never_goes_to_another_company_or_address(staff, workspace):
    row = workspace.providers.create(name="ears", kind="deepgram", api_key=KEY)
    page = f"/admin/integrations/provider/{row.pk}/change/"
    staff.post(page, {"name": "ears", "kind": "elevenlabs", "voice": "v1"})
    assert "Enter it again" in staff.post(page, {"name": "ears", "base_url": "ears.example.com"}).text
    assert Provider.objects.values_list("kind", "base_url").get() == ("deepgram", "")


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("key", "report"), [(KEY, "connecting included"), ("wrong", "401. Check the key")])
async def test_save_and_test_tries_each_service(staff, deepgram, elevenlabs, key, report):
    for name, server, model in (("a", deepgram, ""), ("b", deepgram, "nova-3"), ("c", elevenlabs, "")):
        kind = "deepgram" if server is deepgram else "elevenlabs"
        form = {
            "name": name,
            "kind": kind,
            "base_url": server.url,
            "api_key": key,
            "voice": "v1",
            "model": model,
        }
        await asyncio.to_thread(staff.post, ADD, form)
        page = f"/admin/integrations/provider/{(await query(Provider.objects.get, name=name)).pk}/change/"
        shown = await asyncio.to_thread(
            staff.post, page, form | {"integrations_provider_test": ""}, follow=True
        )
        assert report in shown.text and KEY not in shown.text


def test_each_job_has_its_default_and_a_flows_own_names_still_hold(workspace):
    workspace.providers.create(name="groq", base_url="https://llm.example", model="llama", is_default=True)
    workspace.providers.create(name="ears", kind="deepgram", api_key=KEY, is_default=True)
    workspace.providers.create(name="mouth", kind="elevenlabs", api_key=KEY, voice="v1", is_default=True)
    accounts = Accounts.of(workspace.pk)

    def listeners(**choice):
        return [each.provider for each in listen_choices(Model(**choice), accounts)]

    def voice(chosen):
        found = voice_for(flow(voices={"en": chosen}), "en", accounts)
        return found.provider, found.name

    assert listeners() == listeners(model="nova-3") == ["ears", "builtin"]
    assert (listeners(model="small"), listeners(fallback=[])) == (["builtin"], ["ears"])
    assert (voice({}), voice("v2")) == (("mouth", "v1"), ("mouth", "v2"))
    assert voice("en_GB-cori-high") == ("builtin", "en_GB-cori-high")
    assert publish_warnings(flow(), workspace) == []
    assert "isn't a provider of speech" in publish_warnings(flow(listen={"provider": "groq"}), workspace)[0]


@pytest.mark.django_db(transaction=True)
async def test_a_mended_key_ends_an_outage(workspace, elevenlabs):
    row = {"name": "mouth", "kind": "elevenlabs", "base_url": elevenlabs.url, "api_key": "wrong"}
    await query(workspace.providers.create, **row)
    with pytest.raises(SpeechFailed, match="401"):
        await trial.speak_again(workspace.pk, Voice("en", "mouth", "v1"))
    await query(Provider.objects.update, api_key=KEY)
    await trial.speak_again(workspace.pk, Voice("en", "mouth", "v1"))
