const alphabet = new Intl.Collator(undefined, { numeric: true });

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const keyed = [...body.rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    const numeric = "value" in cell.dataset;
    return { row, numeric, key: numeric ? cell.dataset.value : cell.textContent.trim() };
  });
  // Empty cells go last either way: no score is not a low score.
  keyed.sort((a, b) => !a.key - !b.key || sign * (a.numeric ? a.key - b.key : alphabet.compare(a.key, b.key)));
  body.replaceChildren();
  for (const { row } of keyed) body.append(row);
}

for (const button of document.querySelectorAll(".sortable button")) {
  button.addEventListener("click", () => sortBy(button.parentNode));
}

const withoutAccents = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const students = [...document.querySelectorAll("#students tbody tr")];
const texts = students.map((row) => withoutAccents(row.textContent));

document.querySelector("#students input").addEventListener("input", (event) => {
  const wanted = withoutAccents(event.target.value.trim());
  students.forEach((row, at) => (row.hidden = !texts[at].includes(wanted)));
  const shown = students.filter((row) => !row.hidden).length;
  document.querySelector("#students output").value = `${shown} of ${students.length}`;
});
