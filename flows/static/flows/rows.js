// Adds and removes the rows of a table of rules, fields or variables.
function empty(row) {
  for (const input of row.querySelectorAll("input")) input.value = "";
  for (const select of row.querySelectorAll("select")) select.selectedIndex = 0;
  return row;
}

document.addEventListener("click", ({ target }) => {
  const body = target.closest(".cp-rows")?.querySelector("tbody");
  if (target.matches("[data-add-row]")) {
    body.appendChild(empty(body.lastElementChild.cloneNode(true))).querySelector("input").focus();
  } else if (target.matches("[data-remove-row]")) {
    const row = target.closest("tr");
    if (body.children.length > 1) row.remove();
    else empty(row);
  }
});
