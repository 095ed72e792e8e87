"use strict";

// "Factor2" comes before "Factor10".
const byText = new Intl.Collator("en", { numeric: true }).compare;

function sortKey(cell, numeric) {
  if (!numeric) return cell.textContent || null;
  return cell.dataset.value ? Number(cell.dataset.value.replace("inf", "Infinity")) : null;
}

function sortBy(header, body) {
  const numeric = header.classList.contains("number-cell");
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const keyed = Array.from(body.rows, (row) => [sortKey(row.cells[header.cellIndex], numeric), row]);
  keyed.sort(([a], [b]) => {
    // Empty cells go last in both directions.
    if (a === null || b === null) return (a === null) - (b === null);
    return sign * (numeric ? (a > b) - (a < b) : byText(a, b));
  });
  body.replaceChildren(...keyed.map(([, row]) => row));
}

// Every word must be in the row, and "Factor1" does not find "Factor10".
function wordPattern(word) {
  const literal = word.replace(/[.*+?^$()|[\]\\{}]/g, "\\$&");
  return new RegExp(/^factor\d+$/i.test(word) ? literal + "(?!\\d)" : literal, "i");
}

// A verdict's name is looked for among the verdicts, since reasons use these words too.
function matcher(word, hasVerdicts) {
  const verdict = word.toLowerCase();
  if (hasVerdicts && ["robust", "sensitive", "unresolved"].includes(verdict)) {
    return (row) => row.querySelector(".badge")?.textContent === verdict;
  }
  const pattern = wordPattern(word);
  return (row) => Array.from(row.cells).some((cell) => pattern.test(cell.textContent));
}

function filterBy(query, body, count) {
  const hasVerdicts = body.querySelector(".badge") !== null;
  const tests = query.split(/\s+/).filter(Boolean).map((word) => matcher(word, hasVerdicts));
  const rows = Array.from(body.rows);
  for (const row of rows) row.hidden = !tests.every((test) => test(row));
  count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows`;
}

for (const block of document.querySelectorAll(".data")) {
  const [body, input, count] = ["tbody", "input", "output"].map((tag) => block.querySelector(tag));
  input.addEventListener("input", () => filterBy(input.value, body, count));
  for (const header of block.querySelectorAll("th")) {
    header.addEventListener("click", () => sortBy(header, body));
  }
}
