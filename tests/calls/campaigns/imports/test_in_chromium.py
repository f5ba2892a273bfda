import csv
import time
from pathlib import Path

from tests.calls.campaigns.imports.desk import BARRED, MESSY


def downloaded(page, name):
    with page.expect_download() as coming:
        page.get_by_role("link", name=name).click()
    with Path(coming.value.path()).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_from_a_messy_file_to_the_results(page, worker, campaign, all_large):
    page.login()
    page.goto(f"/admin/campaigns/campaign/{campaign.pk}/change/")
    page.get_by_role("link", name="Add contacts").first.click()
    page.set_input_files("[name=file]", {"name": "may.csv", "mimeType": "text/csv", "buffer": MESSY})
    page.get_by_role("button", name="Preview").click()

    assert "Hi José Muñoz, this is about order 0107." in page.inner_text("#samples")
    assert page.locator(".imports-counts dd").all_inner_texts() == ["2", "1", "1", "1", "1"]
    assert [row["Row"] for row in downloaded(page, "Download rejected rows")] == ["7", "8", "9", "10"]

    page.get_by_role("button", name="Add 2 contacts").click()
    page.get_by_role("button", name="Start", exact=True).click()
    deadline = time.monotonic() + 120
    while campaign.status != "finished":
        assert time.monotonic() < deadline, list(campaign.contacts.values())
        time.sleep(0.2)
        campaign.refresh_from_db()

    results = {row["phone"]: row for row in downloaded(page, "Download results")}
    asha, jose, ravi = (results.pop(phone) for phone in ("+919876543200", "+12125550102", BARRED))
    assert (asha["wanted"], jose["outcome"], ravi["reason"], results) == ("true", "busy", "do_not_call", {})
