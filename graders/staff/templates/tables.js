// Sorts a table by a heading, and searches the list of students.
const alphabet = new Intl.Collator(undefined, { numeric: true });

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const keyed = [...body.rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    const numeric = "value" in cell.dataset || cell.matches(".number");
    return { row, numeric, key: cell.dataset.value ?? cell.textContent.trim().replace(/^–$/, "") };
  });
  // Empty cells go last either way: no score is not a low score.
  keyed.sort((a, b) => !a.key - !b.key || sign * (a.numeric ? a.key - b.key : alphabet.compare(a.key, b.key)));
  body.replaceChildren();
  for (const { row } of keyed) body.append(row);
}

const plain = (text) => text.normalize("NFD").replace(/\p{M}|['’]/gu, "").toLowerCase();

// A status is matched whole, so "late" is not Slater. A name is matched a word at a time, in any
// order, so "Ben Slater" is Canvas's "slaterben".
function search() {
  const box = document.querySelector("#search");
  if (!box) return;
  const rows = [...document.querySelectorAll("#students tbody tr")];
  const wanted = plain(box.value.trim());
  const isStatus = box.dataset.statuses.split(",").includes(wanted);
  for (const row of rows) {
    const name = plain(row.cells[0].textContent);
    const statuses = [row.dataset.status, ...[...row.querySelectorAll(".tag")].map((tag) => plain(tag.textContent))];
    row.hidden = !(isStatus ? statuses.includes(wanted) : wanted.split(/[\s,]+/).every((word) => name.includes(word)));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.querySelector("#found").value = wanted && `${shown} of ${rows.length}`;
}

document.addEventListener("click", ({ target }) => target.matches(".sortable th button") && sortBy(target.parentNode));
document.addEventListener("input", ({ target }) => target.id === "search" && search());
document.addEventListener("keydown", ({ target, key }) => {
  if (target.id === "search" && key === "Enter") document.querySelector("#students tbody tr:not([hidden]) a")?.click();
});
// After Back, the browser puts the text in the box again without saying so.
addEventListener("pageshow", () => setTimeout(search));
