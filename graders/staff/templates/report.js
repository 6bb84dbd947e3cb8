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
const names = students.map((row) => withoutAccents(row.dataset.name).replace(/['’]/g, ""));
const box = document.querySelector("#students input");
const TAGS = ["graded", "held", "review", "changed", "to mark", "late"];

// A tag is matched whole, so "late" is not Slater. A name is matched a word at a time, in any
// order, so "Ben Slater" is Canvas's "slaterben".
function filter() {
  const wanted = withoutAccents(box.value.trim());
  const words = wanted.replace(/['’]/g, "").split(/[\s,]+/);
  const fits = (row, at) =>
    TAGS.includes(wanted) ? row.dataset.tags.split(",").includes(wanted) : words.every((word) => names[at].includes(word));
  students.forEach((row, at) => (row.hidden = !fits(row, at)));
  const shown = students.filter((row) => !row.hidden).length;
  document.querySelector("#students output").value = wanted && `${shown} of ${students.length}`;
}

box.addEventListener("input", filter);
// After Back, the browser puts the text in the box again without saying so.
addEventListener("pageshow", () => setTimeout(filter));
