// The server does a form's work once. This spares the second request, and lets it know a form after Back.
(() => {
  const DOUBLE_CLICK_MS = 1500;
  const sentAt = new WeakMap();

  // The first answer may be the only one that shows a secret or logs someone in, and a second click would make the browser drop it.
  addEventListener("submit", (event) => {
    const page = event.target.elements._page;
    if (!event.target.elements.csrfmiddlewaretoken || event.defaultPrevented) return;
    if (event.timeStamp - sentAt.get(event.target) < DOUBLE_CLICK_MS) return event.preventDefault();
    sentAt.set(event.target, event.timeStamp);
    if (page) history.replaceState({ ...history.state, sentFrom: page.value }, "");
  });

  // No page of the admin is cached, so Back fetches a new one, and fills it in as it was sent.
  addEventListener("DOMContentLoaded", () => {
    if (performance.getEntriesByType("navigation")[0]?.type !== "back_forward" || !history.state?.sentFrom) return;
    for (const page of document.getElementsByName("_page")) page.value = history.state.sentFrom;
  });
})();
