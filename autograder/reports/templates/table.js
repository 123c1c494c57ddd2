const table = document.getElementById("students");
const search = document.getElementById("search");
const rows = [...table.tBodies[0].rows];
const collator = new Intl.Collator(undefined, { numeric: true });
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const texts = new Map(
  rows.map((row) => [row, fold([...row.cells].slice(0, -1).map((c) => c.textContent).join(" "))]),
);

function filter() {
  const words = fold(search.value).split(/\s+/);
  for (const row of rows) row.hidden = !words.every((word) => texts.get(row).includes(word));
  const count = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").textContent = `${count} of ${rows.length} shown`;
}

function sort(header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of header.parentNode.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const cell = (row) => row.cells[header.cellIndex];
  const compare = header.classList.contains("number")
    ? (a, b) => cell(a).dataset.value - cell(b).dataset.value
    : (a, b) => collator.compare(cell(a).textContent.trim(), cell(b).textContent.trim());
  table.tBodies[0].append(...rows.sort((a, b) => sign * compare(a, b)));
}

search.addEventListener("input", filter);
for (const button of table.tHead.querySelectorAll("button")) {
  button.addEventListener("click", () => sort(button.parentNode));
}
filter();
