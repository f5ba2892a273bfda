// Hours and days are shown only when they apply.
addEventListener("DOMContentLoaded", () => {
  const when = document.querySelector("#id_when");
  if (!when) return;
  const rows = ["start", "days"].map((part) => document.querySelector(`[name=hours_${part}]`).closest(".form-row"));
  const show = () => rows.forEach((row) => (row.style.display = when.value === "set" ? "" : "none"));
  when.addEventListener("change", show);
  show();
});
