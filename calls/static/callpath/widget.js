/* A launcher for an agent, from one script tag. docs/widget.md says how to use it. */
(async () => {
  "use strict";

  const tag = document.currentScript;
  const { key, channel = "chat", color, data } = tag.dataset;
  const label = tag.dataset.label ?? (channel === "chat" ? "Chat with us" : "Talk to us");
  const STYLE = `
    :host { all: initial; position: fixed; right: 16px; bottom: 16px; z-index: 2147483000; display: grid; gap: 10px;
            justify-items: end; font: 15px/1.4 system-ui, sans-serif; color-scheme: light dark; }
    button { font: inherit; font-weight: 600; color: white; background: var(--callpath-color, #2563eb); border: 0;
             border-radius: 24px; padding: 12px 20px; cursor: pointer; box-shadow: 0 2px 10px #0004; }
    button:focus-visible { outline: 3px solid CanvasText; outline-offset: 2px; }
    [role=dialog] { width: min(24rem, 100vw - 32px); max-height: calc(100dvh - 96px); overflow-y: auto; border-radius: 12px;
                    background: Canvas; color: CanvasText; box-shadow: 0 6px 30px #0005; }
    [hidden] { display: none; }`;

  async function socketUrl() {
    const response = await fetch(new URL("../../api/v1/widget/calls/", tag.src), {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ key, channel, data: data && JSON.parse(data) }),
    });
    const answer = await response.json();
    if (response.ok) return answer.socket_url;
    console.error("Callpath:", answer);
    // Only these are worded for a visitor.
    throw Object.assign(new Error(), { said: [429, 503].includes(response.status) ? answer.detail.split(" Expected")[0] : "" });
  }

  if (!window.Callpath) {
    const script = Object.assign(document.createElement("script"), { src: new URL("callpath.js", tag.src), nonce: tag.nonce });
    await new Promise((resolve) => document.head.append(Object.assign(script, { onload: resolve })));
  }
  if (!document.body) await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  if (document.getElementById(`callpath-${key}-${channel}`)) return; // The tag was pasted twice.

  const host = Object.assign(document.createElement("div"), { id: `callpath-${key}-${channel}` });
  const root = host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
  if (color) host.style.setProperty("--callpath-color", color);

  const dialog = Object.assign(document.createElement("div"), { id: "panel", role: "dialog", ariaLabel: label });
  const launcher = document.createElement("button");
  launcher.setAttribute("aria-controls", "panel");
  root.append(dialog, launcher);
  document.body.append(host);

  const remember = `callpath ${key} ${channel}`;
  const panel = Callpath.mount(dialog.appendChild(document.createElement("div")), {
    socketUrl,
    remember,
    label: channel === "chat" ? "Start a chat" : "Call",
  });

  function show(open) {
    dialog.hidden = !open;
    launcher.ariaExpanded = open;
    launcher.textContent = open ? "Close" : label;
    Callpath.kept(`${remember} open`, open ? "yes" : "");
  }

  let begun;
  function arrive() {
    begun = panel.isLive();
    show(begun && Boolean(Callpath.kept(`${remember} open`)));
  }
  arrive();
  addEventListener("pageshow", ({ persisted }) => persisted && arrive());
  launcher.onclick = ({ detail }) => {
    if (detail > 1) return; // A double click opens it once.
    show(dialog.hidden);
    if (dialog.hidden) return;
    // A microphone waits for a click of its own.
    if (!begun && channel === "chat") panel.start();
    begun = true;
    panel.focus();
  };
  host.onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    show(false);
    launcher.focus();
  };
})();
