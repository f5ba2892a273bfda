document.addEventListener("DOMContentLoaded", () => {
  const files = document.getElementById("knowledge-files");
  if (!files) return;
  const found = document.getElementById("knowledge-found");

  async function part(url) {
    const response = await fetch(url, { redirect: "error" }); // A redirect is the login page.
    if (!response.ok) throw new Error(response.statusText);
    return response.text();
  }

  async function followIndexing() {
    if (!files.querySelector("[data-waiting]")) return;
    files.innerHTML = await part(files.dataset.url).catch(() => files.innerHTML);
    setTimeout(followIndexing, 1000);
  }
  followIndexing();

  files.addEventListener("submit", (event) => {
    const question = event.target.dataset.confirm;
    if (question && !confirm(question)) event.preventDefault();
  });

  document.getElementById("knowledge-search").addEventListener("submit", async (event) => {
    event.preventDefault();
    found.textContent = "Searching…";
    const url = `${event.target.action}?${new URLSearchParams(new FormData(event.target))}`;
    found.innerHTML = await part(url).catch(() => "The search didn't finish. Reload the page and try again.");
  });
});
