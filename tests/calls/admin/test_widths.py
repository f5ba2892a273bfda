"""Pages fit a phone and a laptop."""

from calls.models import Analysis
from flows.models import Workspace
from tests.config.page_rules import page_routes
from tests.support import sample_rows

PAGES = (
    "calls_call_changelist", "calls_call_change", "review_review_changelist", "review_review_change",
    "index", "review-tests", "campaign-contacts", "flows_membership_change", "webhooks_webhook_change",
)  # fmt: skip
# What runs off the screen, and the buttons, tabs and cells that break in mid-word.
FAULTS = """() => {
  const faults = [];
  const texts = document.createTreeWalker(document.querySelector("#content"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    if (text.parentElement.closest(".react-flow, select, textarea, .call-unseen")) continue;
    for (const word of text.data.matchAll(/\\b[a-z]{3,12}\\b/gi)) {
      const range = new Range();
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      const boxes = [...range.getClientRects()].filter((box) => box.width);
      if (boxes.length > 1 || boxes.some((box) => box.right > innerWidth)) faults.push(word[0]);
    }
  }
  return faults;
}"""


def test_no_word_runs_off_the_screen_or_breaks(page, workspace, monkeypatch):
    monkeypatch.setattr(sample_rows, "WORDS", "Asha Verma would like a table by the window")
    rows = sample_rows.build(workspace)
    Workspace.objects.create(name="Branch")
    told = {"summary": sample_rows.WORDS * 3, "found": {"mood": "calm"}, "cost": 0.0123, "status": "counted"}
    Analysis.objects.update_or_create(call=rows["call"], defaults=told)
    page.login()
    urls, faults = {route.name: route.url(rows) for route in page_routes()}, {}
    for name in PAGES:
        page.goto(urls[name])
        for width in (390, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            if words := page.evaluate(FAULTS):
                faults[name, width] = words
    assert faults == {}
