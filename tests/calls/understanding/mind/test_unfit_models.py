from datetime import date

import pytest

from calls.understanding.publish_warnings import warnings
from flows.spec import load
from integrations.llm.shutdowns import shutdown_warning
from tests.support.stepped_call import flow_of, reply

STOCK = {"name": "stock", "url": "https://shop.example/stock"}


@pytest.mark.parametrize(
    ("model", "told"),
    [
        ("gpt-4o", "is 2027-01-14"),
        ("ft:gpt-4.1-mini-2025-04-14:acme::x1", "is 2027-01-14"),
        ("gpt-realtime", "is 2027-01-20"),
        ("gpt-5", "was 2026-12-11"),
        ("o3", "was 2026-12-11"),
    ],
)
def test_a_models_last_day_is_known(model, told):
    assert told in shutdown_warning(model, date(2027, 1, 2))


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ({}, []),
        ({"models": {"reply": "gpt-4.1"}}, ["last day for gpt-4.1"]),
        ({"models": {"decision": {"fallback": [{"model": "o3"}]}}}, ["last day for o3"]),
        ({"models": {"reply": {"fallback": ["nobody"]}}}, ["“nobody” isn't set up, so it is no fallback"]),
        ({"models": {"reply": "gpt-6-astra"}}, []),
        ({"models": {"reply": "gpt-6.1-sol"}, "tools": [STOCK]}, ["takes tools only when it doesn't reason"]),
    ],
)
def test_publish_warns_of_a_model_that_wont_serve(llm, workspace, keys, told):
    found = [each.message for each in warnings(load(flow_of(reply("talk"), **keys)), workspace)]
    assert len(found) == len(told), found
    assert all(words in message for words, message in zip(told, found, strict=True))
