// Hours and days are shown only when they apply.
addEventListener("DOMContentLoaded", () => {
  const when = document.querySelector("#id_when");
  if (!when) return;
  const rows = ["start", "days", "holidays"].map((part) => document.querySelector(`[name=hours_${part}]`).closest(".form-row"));
  const show = () => rows.forEach((row) => (row.style.display = when.value === "set" ? "" : "none"));
  when.addEventListener("change", show);
  show();
});

// A new campaign's goals are those of the agent that is chosen.
addEventListener("DOMContentLoaded", () => {
  const goal = document.querySelector("#id_goal[data-outcomes]");
  if (!goal) return;
  const agent = document.querySelector("#id_agent");
  const outcomes = JSON.parse(goal.dataset.outcomes);
  const narrow = () => {
    for (const option of goal.options) option.hidden = option.value && !outcomes[agent.value]?.includes(option.value);
    if (goal.selectedOptions[0]?.hidden) goal.value = "";
  };
  agent.addEventListener("change", narrow);
  narrow();
});
