const table = document.getElementById("students");
const search = document.getElementById("search");
const rows = [...table.tBodies[0].rows];
const collator = new Intl.Collator(undefined, { numeric: true });
const links = [...document.querySelectorAll("[data-question]")];
const questions = new Set(links.map((link) => link.dataset.question));
// Without accents or punctuation, which people type in many ways.
const fold = (text) => text.normalize("NFKD").replace(/[^\p{L}\p{N}\s]|\u02bc/gu, "").toLowerCase();
const shown = (row) => [...row.cells].slice(0, -1).map((cell) => cell.textContent);
const texts = new Map(rows.map((row) => [row, fold([...shown(row), row.dataset.lost].join(" "))]));
const remember = (state) => history.replaceState({ ...history.state, ...state }, "");

function matches(row, word) {
  if (questions.has(word)) return row.dataset.lost.split(" ").includes(word);
  return word.split("-").every((part) => texts.get(row).includes(fold(part)));
}

function filter() {
  const words = search.value.split(/[\s,]+/);
  for (const row of rows) row.hidden = !words.every((word) => matches(row, word));
  const count = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").textContent = `${count} of ${rows.length} shown`;
  remember({ search: search.value });
}

function sort(header, sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1) {
  remember({ column: header.cellIndex, sign });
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
for (const link of links) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    search.value = link.dataset.question;
    filter();
    search.scrollIntoView();
  });
}
// Back loads the page afresh.
const { search: typed = "", column, sign } = history.state ?? {};
search.value = typed;
if (sign) sort(table.tHead.rows[0].cells[column], sign);
filter();
