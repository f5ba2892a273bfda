// The call page: follows a live call, and keeps the timeline in step with the recording.
import { oneAtATime, pause, remember, update } from "./live.js";

const page = document.getElementById("call");
let watch = page.dataset.watch;

const refresh = oneAtATime(async () => {
  const response = await fetch(location.pathname);
  if (response.redirected) return location.reload(); // to the login page
  if (!response.ok) throw new Error(response.statusText);
  const html = await response.text();
  const root = document.documentElement;
  const atEnd = root.scrollTop > 0 && root.scrollHeight - root.scrollTop - root.clientHeight < 60;
  watch = update(html).getElementById("call").dataset.watch;
  if (atEnd) root.scrollTop = root.scrollHeight;
});

function refreshIfSeen() {
  if (watch && !document.hidden) refresh().catch(() => {});
}
document.addEventListener("visibilitychange", refreshIfSeen);

async function follow() {
  while (watch) {
    const socket = new WebSocket(location.origin.replace("http", "ws") + watch);
    socket.onmessage = ({ data }) => JSON.parse(data).type === "status" && refreshIfSeen();
    await new Promise((resolve) => (socket.onclose = resolve));
    // This also brings a new token, and a recording, which is stored just after its call ends.
    await pause(1500);
    await refresh().catch(() => {});
  }
  while (page.querySelector("[data-awaited]")) {
    await pause(2000);
    if (!document.hidden) await refresh().catch(() => {});
  }
}

page.addEventListener("click", ({ target }) => {
  const line = target.closest("[data-seek]")?.closest("[data-at]");
  if (!line) return;
  const audio = page.querySelector("audio");
  audio.currentTime = Number(line.dataset.at);
  audio.play();
});

function markPlaying({ target: audio }) {
  const line = [...page.querySelectorAll("[data-at]")].findLast((one) => one.dataset.at <= audio.currentTime + 0.05);
  const before = page.querySelector(".is-playing");
  if (line === before) return;
  before?.classList.remove("is-playing");
  line?.classList.add("is-playing");
  line?.scrollIntoView({ block: "nearest", behavior: "smooth" });
}
// Media events don't bubble, and the player may arrive after the page.
page.addEventListener("timeupdate", markPlaying, true);

document.getElementById("end-call")?.addEventListener("submit", (event) => {
  if (!confirm("Hang up on this call?")) event.preventDefault();
});

remember(page);
follow();
