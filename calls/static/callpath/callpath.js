/* Puts a Callpath agent on a web page, by voice or as chat. docs/widget.md says how to use it. */
(() => {
  "use strict";

  const RATE = 16000;
  const CUSHION = 0.04; // seconds of slack before a first sound, so that the next chunk is in time
  const RETRY_EVERY = 750; // ms, and as much again at random, so that pages don't all return at once
  const RETRY_FOR = 40000; // a little longer than the server keeps a call that has lost its line
  const CHAT_RETRY_FOR = 600000; // as long as a token lasts
  const RESEND_EVERY = 3000;

  // Averages the microphone down to 16 kHz, in frames of 20 ms. A context made at that rate would be
  // simpler, but Firefox refuses to connect a microphone to one.
  const CAPTURE = `registerProcessor("callpath-capture", class extends AudioWorkletProcessor {
    frame = new Int16Array(320); filled = 0; sum = 0; weight = 0;
    process([[samples]]) {
      const step = sampleRate / ${RATE};
      for (const sample of samples ?? []) {
        for (let left = 1; left > 1e-9; ) {
          const share = Math.min(left, step - this.weight);
          this.sum += sample * share; this.weight += share; left -= share;
          if (this.weight < step - 1e-9) break;
          this.frame[this.filled++] = Math.max(-1, Math.min(1, this.sum / step)) * 32767;
          this.sum = this.weight = 0;
          if (this.filled === 320) { this.port.postMessage(this.frame.slice().buffer); this.filled = 0; }
        }
      }
      return true;
    }
  });`;

  /** The microphone and the loudspeaker. */
  class Sound {
    #context = new AudioContext();
    #playing = new Set();
    #until = 0;
    #stream;
    #muted = false;

    async open(onFrame) {
      if (!navigator.mediaDevices) throw new Error("The microphone needs a page on HTTPS or on localhost.");
      const audio = { echoCancellation: true, noiseSuppression: true, autoGainControl: true, channelCount: 1 };
      this.#stream = await navigator.mediaDevices.getUserMedia({ audio }).catch((cause) => {
        const refused = cause.name === "NotAllowedError";
        throw new Error(refused ? "Allow this page to use the microphone." : "No microphone could be opened.", { cause });
      });
      this.mute(this.#muted); // It may have been asked for while the browser was asking for the microphone.
      const module = URL.createObjectURL(new Blob([CAPTURE], { type: "text/javascript" }));
      await this.#context.audioWorklet.addModule(module).finally(() => URL.revokeObjectURL(module));
      const options = { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" };
      const capture = new AudioWorkletNode(this.#context, "callpath-capture", options);
      capture.port.onmessage = ({ data }) => onFrame(data);
      this.#context.createMediaStreamSource(this.#stream).connect(capture);
      this.#context.resume();
    }

    play(pcm) {
      const samples = Float32Array.from(new Int16Array(pcm), (value) => value / 32768);
      const buffer = this.#context.createBuffer(1, samples.length, RATE);
      buffer.copyToChannel(samples, 0);
      this.#queue(buffer);
    }

    /** Calls back when all that is queued has played, unless it is cleared first. */
    mark(done) {
      this.#queue(this.#context.createBuffer(1, RATE / 100, RATE), done);
    }

    clear() {
      for (const source of this.#playing) {
        source.onended = null;
        source.stop();
      }
      this.#playing.clear();
      this.#until = 0;
    }

    mute(muted) {
      this.#muted = muted;
      for (const track of this.#stream?.getTracks() ?? []) track.enabled = !muted;
    }

    close() {
      for (const track of this.#stream?.getTracks() ?? []) track.stop();
      if (this.#context.state !== "closed") this.#context.close();
    }

    #queue(buffer, done) {
      const now = this.#context.currentTime;
      const source = new AudioBufferSourceNode(this.#context, { buffer });
      source.connect(this.#context.destination);
      source.onended = () => {
        this.#playing.delete(source);
        done?.();
      };
      if (this.#until < now) this.#until = now + CUSHION;
      source.start(this.#until);
      this.#until += buffer.duration;
      this.#playing.add(source);
    }
  }

  /** One call. Its events are `said`, `writing`, `status`, `sending`, `reconnecting`, `error` and, once and last, `ended`. */
  class Call extends EventTarget {
    outcome = null;
    isLost = false; // It was given up on, and may still be open on the server.
    #url;
    #socket;
    #sound;
    #over = false;
    #admitted = false;
    #lostAt = null;
    #attempt = 0;
    #seen = new Set();
    #unsent = [];
    #messages = new Map(); // by id, until the server has stored them
    #resending = null;
    #leave = () => this.end();

    constructor(socketUrl) {
      super();
      this.#url = new URL(socketUrl, location.href);
      this.#url.protocol = this.#url.protocol.replace("http", "ws");
      this.isVoice = this.#url.pathname.endsWith("/voice/");
      this.#start().catch((error) => this.#finish(error.message));
    }

    on(name, listener) {
      this.addEventListener(name, ({ detail }) => listener(detail));
      return this;
    }

    send(text) {
      if (this.#over) return;
      const frame = { type: "message", id: crypto.getRandomValues(new Uint32Array(3)).join("-"), text };
      this.#messages.set(frame.id, frame);
      this.#write(frame);
      this.#resending ??= setInterval(() => {
        this.#emit("sending", { count: this.#messages.size });
        this.#messages.forEach((message) => this.#write(message));
      }, RESEND_EVERY);
    }

    press(keys) {
      for (const key of keys) this.#tell({ type: "key", key });
    }

    mute(muted = true) {
      this.#sound?.mute(muted);
    }

    end() {
      this.#sound?.close();
      if (this.#socket) this.#tell({ type: "end" });
      else this.#finish();
    }

    async #start() {
      if (this.isVoice) {
        this.#sound = new Sound();
        await this.#sound.open((frame) => this.#socket?.readyState === WebSocket.OPEN && this.#socket.send(frame));
      }
      if (this.#over) return this.#sound?.close();
      // The server waits for a socket that just breaks, so a page that is leaving says so.
      if (this.isVoice) addEventListener("pagehide", this.#leave);
      this.#connect();
    }

    #connect() {
      const socket = (this.#socket = new WebSocket(this.#url));
      socket.binaryType = "arraybuffer";
      socket.onopen = () => {
        this.#admitted = true;
        this.#messages.forEach((message) => this.#write(message));
        this.#unsent.splice(0).forEach((frame) => this.#tell(frame));
      };
      socket.onmessage = ({ data }) => (typeof data === "string" ? this.#take(JSON.parse(data)) : this.#sound.play(data));
      socket.onclose = ({ code }) => {
        if (this.outcome || code === 4403) this.#finish();
        else if (code === 4409) this.#finish("This call is open somewhere else.");
        else this.#reconnect();
      };
    }

    #reconnect() {
      this.#sound?.clear(); // The agent will say its line again.
      // The server may not know yet that the last socket is dead. It gives the call to the latest attempt.
      this.#url.searchParams.set("attempt", ++this.#attempt);
      if (this.#lostAt === null) {
        this.#lostAt = performance.now();
        this.#emit("reconnecting", {});
      }
      // A browser can't tell a refused link from a server that is down.
      const patience = !this.#admitted ? 4 * RETRY_EVERY : this.isVoice ? RETRY_FOR : CHAT_RETRY_FOR;
      this.isLost = performance.now() - this.#lostAt > patience;
      if (this.isLost) this.#finish("The connection was lost, or its link has expired.");
      else setTimeout(() => this.#connect(), RETRY_EVERY * (1 + Math.random()));
    }

    #take({ type, ...frame }) {
      if (type === "mark") return this.#sound.mark(() => this.#tell({ type, ...frame }));
      if (type === "clear") return this.#sound.clear();
      if (type === "ack") return this.#settle(frame.id);
      if (type === "error") this.#settle(frame.id);
      if (type === "said") {
        // A page that reconnects is sent its transcript again.
        if (this.#seen.has(frame.id)) return;
        this.#seen.add(frame.id);
      }
      if (type === "status") {
        if (frame.token) this.#url.searchParams.set("token", frame.token);
        this.#lostAt = null;
        if (frame.status === "ended") this.outcome = frame.outcome;
      }
      this.#emit(type, frame);
    }

    #settle(id) {
      if (!this.#messages.delete(id) || this.#messages.size) return;
      clearInterval(this.#resending);
      this.#resending = null;
    }

    #write(frame) {
      const isOpen = this.#socket?.readyState === WebSocket.OPEN;
      if (isOpen) this.#socket.send(JSON.stringify(frame));
      return isOpen;
    }

    #tell(frame) {
      if (!this.#write(frame) && !this.#over) this.#unsent.push(frame);
    }

    #finish(message) {
      if (this.#over) return;
      this.#over = true;
      removeEventListener("pagehide", this.#leave);
      this.#sound?.close();
      clearInterval(this.#resending);
      const lost = [...this.#messages.values()].map(({ text }) => `“${text}”`).join(", ");
      if (lost) message = `${message ?? ""} This wasn't delivered: ${lost}`.trim();
      if (message) this.#emit("error", { message });
      this.#emit("ended", { outcome: this.outcome });
    }

    #emit(name, detail) {
      this.dispatchEvent(new CustomEvent(name, { detail }));
    }
  }

  const STYLE = `
      :host { display: block; max-width: 26rem; font: 15px/1.4 system-ui, sans-serif; }
      section { border: 1px solid #8886; border-radius: 12px; padding: 12px; display: grid; gap: 10px; }
      ol { list-style: none; margin: 0; padding: 0; max-height: 20rem; overflow-y: auto; display: grid; gap: 6px; }
      li { padding: 6px 10px; border-radius: 10px; background: #8882; max-width: 85%; justify-self: start;
           white-space: pre-wrap; overflow-wrap: anywhere; }
      li.caller, button.main { background: var(--callpath-color, #2563eb); color: white; }
      li.caller { justify-self: end; }
      li b { display: block; font-size: 0.8em; }
      form, footer { display: flex; gap: 8px; align-items: center; }
      input, p { flex: 1; min-width: 0; margin: 0; }
      input, button { font: inherit; color: inherit; background: none; border: 1px solid #8886; border-radius: 8px; padding: 6px 12px; }
      button { cursor: pointer; }
      .keys { display: grid; grid-template-columns: repeat(6, 1fr); gap: 6px; }
      a { color: inherit; }
      li::before { content: "Agent: "; position: absolute; clip-path: inset(50%); } /* for a screen reader */
      li.caller::before { content: "You: "; }
      li.staff::before { content: none; }
      li { position: relative; }
      [hidden], ol:empty { display: none; }`;
  const PANEL = `
    <section>
      <ol aria-live="polite" aria-label="Transcript" tabindex="0"></ol>
      <form hidden><input aria-label="Message" autocomplete="off" maxlength="10000" required><button class="main">Send</button></form>
      <div class="keys" role="group" aria-label="Keypad" hidden></div>
      <footer><p role="status"></p><button class="main" id="start"></button><button id="end" hidden>End</button></footer>
    </section>`;

  /** What this tab keeps across page loads. A browser may refuse to keep anything. */
  function kept(name, value) {
    try {
      if (value !== undefined) value ? sessionStorage.setItem(name, value) : sessionStorage.removeItem(name);
      return sessionStorage.getItem(name);
    } catch {
      return null;
    }
  }

  /** Text, with each web address as a link. The marks that end a sentence aren't part of one. */
  function withLinks(text) {
    const address = /((?:https?:\/\/|(?<![\w@.])www\.)(?:[^\s<>"()[\]]|\([^\s<>"()]*\)|\[\w*\])+(?<![.,;:!?*'’”।]))/i;
    return text.split(address).map((part, at) => {
      if (at % 2 === 0) return part;
      const href = part.replace(/^www\./i, "https://$&");
      return Object.assign(document.createElement("a"), { href, textContent: part, target: "_blank", rel: "noopener noreferrer" });
    });
  }

  /** A ready-made panel. `socketUrl` is a function that gets a new call's. A chat is kept under `remember`. */
  function mount(element, { socketUrl, label = "Start", remember }) {
    const root = element.attachShadow({ mode: "open" });
    root.innerHTML = PANEL;
    root.adoptedStyleSheets = [new CSSStyleSheet()];
    root.adoptedStyleSheets[0].replaceSync(STYLE);
    const [lines, form, input, keys, status, start, end] =
      ["ol", "form", "input", ".keys", "p", "#start", "#end"].map((selector) => root.querySelector(selector));
    let call;

    function show({ id, speaker = "agent", name, text }, isPart) {
      const line = [...lines.children].find((other) => other.number === id) ?? document.createElement("li");
      // A screen reader is told a line once, when it is whole.
      Object.assign(line, { number: id, className: speaker, ariaHidden: isPart ? "true" : null });
      line.replaceChildren(...(isPart ? [line.textContent + text] : withLinks(text)));
      if (name) line.prepend(Object.assign(document.createElement("b"), { textContent: name }));
      // A line is sent when it is over, and its id says when it began.
      lines.insertBefore(line, [...lines.children].find((other) => other.number > id) ?? null);
      lines.scrollTop = lines.scrollHeight;
    }

    function setLive(live) {
      start.hidden = live;
      end.hidden = !live;
      form.hidden = !live || call.isVoice;
      keys.hidden = !live || !call.isVoice;
    }

    function focus() {
      [input, end, start].find((control) => control.offsetParent)?.focus();
    }

    async function begin() {
      start.hidden = true;
      status.textContent = "Connecting…";
      lines.replaceChildren();
      try {
        follow(await socketUrl());
      } catch (error) {
        status.textContent = error.said || "Couldn't start. Please try again.";
        setLive(false);
      }
      focus();
    }

    function follow(url) {
      call = new Call(url);
      const keep = (value) => remember && !call.isVoice && kept(remember, value);
      let problem = "";
      keep(url);
      call
        .on("status", ({ token }) => token && keep(url.replace(/token=[^&]*/, `token=${encodeURIComponent(token)}`)))
        .on("said", (line) => show(line, false))
        .on("writing", (part) => show(part, true))
        .on("status", ({ status: now, takeover }) => {
          if (now !== "live") return;
          problem = "";
          const who = !takeover ? "" : takeover.name ? `You are chatting with ${takeover.name}.` : "Waiting for a person…";
          if (status.textContent !== who) status.textContent = who;
        })
        .on("sending", () => (status.textContent = "Sending…"))
        .on("reconnecting", () => (status.textContent = "Reconnecting…"))
        .on("error", ({ message }) => (status.textContent = problem = message))
        .on("ended", () => {
          const hadFocus = root.activeElement;
          status.textContent = problem || "Ended.";
          if (!call.isLost) keep("");
          setLive(false);
          if (hadFocus) focus();
        });
      setLive(true);
    }

    start.textContent = label;
    // Each takes the other's place, so the second click of two would undo the first.
    start.onclick = ({ detail }) => detail > 1 || begin();
    end.onclick = ({ detail }) => detail > 1 || call.end();
    form.onsubmit = (event) => {
      event.preventDefault();
      if (input.value.trim()) call.send(input.value);
      form.reset();
    };
    for (const key of "1234567890*#") {
      keys.append(Object.assign(document.createElement("button"), { textContent: key, onclick: () => call.press(key) }));
    }
    const resume = () => {
      if (!remember || !kept(remember) || !end.hidden) return;
      lines.replaceChildren();
      follow(kept(remember));
    };
    resume();
    // Back may bring a page as it was left, before the chat began on another.
    addEventListener("pageshow", ({ persisted }) => persisted && resume());
    return { start: begin, focus, isLive: () => !end.hidden };
  }

  window.Callpath = { connect: (socketUrl) => new Call(socketUrl), mount, kept };
})();
