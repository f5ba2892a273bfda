// What the call page and the playground share: taking in newly rendered parts of a call.

const asRendered = new WeakMap();

/** Note the parts as the server wrote them, before the reader opens or closes anything in them. */
export function remember(root) {
  for (const part of root.querySelectorAll("[data-live], [data-live=rows] > li")) asRendered.set(part, part.innerHTML);
}

/** Bring each `data-live` part up to date. What hasn't changed is left alone, open, selected or playing. */
export function update(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  for (const part of fresh.querySelectorAll("[data-live]")) {
    const shown = document.getElementById(part.id);
    if (part.dataset.live === "rows") updateRows(shown, part);
    else if (asRendered.get(shown) !== part.innerHTML) {
      asRendered.set(shown, part.innerHTML);
      shown.replaceChildren(...part.childNodes);
    }
  }
  return fresh;
}

function updateRows(list, fresh) {
  let next = list.firstElementChild;
  for (const row of [...fresh.children]) {
    const old = document.getElementById(row.id);
    if (old) next = old.nextElementSibling;
    if (old && asRendered.get(old) === row.innerHTML) continue;
    asRendered.set(row, row.innerHTML);
    if (old) old.replaceWith(row);
    else list.insertBefore(row, next);
  }
}

/** Runs `work` one at a time. However often it is asked for meanwhile, it runs once more. */
export function oneAtATime(work) {
  let last = Promise.resolve();
  let waiting = null;
  return () => {
    waiting ??= last = last.catch(() => {}).then(() => {
      waiting = null;
      return work();
    });
    return waiting;
  };
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
