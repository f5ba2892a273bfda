// Keeps a campaign's page up to date, and asks before anything that can't be undone.
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

async function refresh(url) {
  const answer = await fetch(url, { redirect: "error" });
  if (!answer.ok) throw new Error(answer.statusText);
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
  for (const part of fresh.querySelectorAll("[data-live]")) {
    const shown = document.getElementById(part.id);
    // A button that is replaced under the pointer loses its click.
    if (shown.innerHTML !== part.innerHTML) shown.innerHTML = part.innerHTML;
  }
}

const page = document.querySelector("[data-live-url]");
let took = 0;
while (page) {
  // A long list is slow to count, so it is counted less often.
  await new Promise((resolve) => setTimeout(resolve, Math.min(Math.max(2000, 10 * took), 20000)));
  if (document.hidden) continue;
  const began = performance.now();
  const failed = await refresh(page.dataset.liveUrl).then(() => false, () => true);
  document.getElementById("campaign-stale").hidden = !failed;
  took = performance.now() - began;
}
