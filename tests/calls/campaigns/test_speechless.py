from tests.calls.campaigns.driven_campaign import NEW_YORK, phones


def test_a_campaign_that_couldnt_speak_is_refused_or_paused(driven, settings, monkeypatch):
    running, draft = driven.campaign(phones(2)), driven.campaign([NEW_YORK], start=False)
    settings.CALLPATH_TAKES_CALLS = True
    monkeypatch.setattr("integrations.speech.base.is_installed", lambda: False)

    refused = driven.post(draft, "start/")
    assert refused.status_code == 409 and '"voice" extra' in refused.json()["detail"]
    assert driven.dial() == [] and '"voice" extra' in driven.get(running)["pause_reason"]
