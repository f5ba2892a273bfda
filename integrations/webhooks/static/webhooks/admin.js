document.addEventListener("DOMContentLoaded", () => {
  document.querySelector(".webhook [data-confirm]")?.addEventListener("submit", (event) => {
    if (!confirm(event.target.dataset.confirm)) event.preventDefault();
  });

  function followAttempts() {
    const shown = document.querySelector("#webhook-attempts[data-imminent]");
    if (!shown) return;
    setTimeout(async () => {
      const page = await fetch(location.href).then((response) => response.text());
      const fresh = new DOMParser().parseFromString(page, "text/html").getElementById(shown.id);
      if (!fresh) return;
      shown.replaceWith(fresh);
      followAttempts();
    }, 1000);
  }
  followAttempts();
});
