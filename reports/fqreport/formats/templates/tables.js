// Tables that fit their page, and that the keyboard can walk through.
"use strict";

const wholeTables = new WeakMap();

// The fewest runs of columns, each as [first, end), that fit beside the rows' heads.
function columnRuns(table, room) {
  const [stub, ...widths] = [...table.rows[0].cells].map((cell) => cell.offsetWidth + 1);
  const split = (most) => {
    const runs = [];
    let used = Infinity;
    widths.forEach((width, index) => {
      const run = runs.at(-1);
      if (used + width > room || run[1] - run[0] === most) {
        runs.push([index + 1, index + 1]);
        used = stub;
      }
      runs.at(-1)[1] += 1;
      used += width;
    });
    return runs;
  };
  const greedy = split(Infinity);
  const even = split(Math.ceil(widths.length / greedy.length));
  return even.length === greedy.length ? even : greedy;
}

// Those columns alone, without the rows and blocks that are empty there.
function tablePart(table, [first, end]) {
  const part = table.cloneNode();
  for (const group of table.children) {
    const own = group.cloneNode();
    for (const row of group.rows) {
      const cells = [...row.cells].slice(first, end);
      if (!row.className && !cells.some((cell) => cell.textContent)) continue;
      const kept = [row.cells[0], ...cells].map((cell) => cell.cloneNode(true));
      if (row.className) kept[0].colSpan = end - first + 1;
      own.appendChild(row.cloneNode()).append(...kept);
    }
    if (own.querySelector("tr:not(.block)")) part.append(own);
  }
  part.querySelectorAll("[data-cell]").forEach((cell, index) => (cell.tabIndex = index ? -1 : 0));
  return part;
}

// A table that is too wide continues below, so that nothing has to be scrolled sideways.
function fitTable(holder) {
  const table = holder.firstElementChild;
  if (table.offsetWidth <= holder.clientWidth) return;
  wholeTables.set(holder, table);
  const runs = columnRuns(table, holder.clientWidth);
  holder.replaceChildren(...runs.map((run) => tablePart(table, run)));
}

function restoreTable(holder) {
  if (wholeTables.has(holder)) holder.replaceChildren(wholeTables.get(holder));
  wholeTables.delete(holder);
}

// Tab stops once at a table, and the arrow keys move among its figures.
function moveFocus(event) {
  const cell = event.target.closest("td[data-cell]");
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!cell || !step || event.altKey || event.metaKey) return;
  const all = [...cell.closest("table").querySelectorAll("[data-cell]")];
  const vertical = event.key === "ArrowUp" || event.key === "ArrowDown";
  const line = vertical ? all.filter((each) => each.cellIndex === cell.cellIndex) : all;
  const next = line[line.indexOf(cell) + step];
  if (!next) return;
  event.preventDefault();
  for (const each of all) each.tabIndex = each === next ? 0 : -1;
  next.focus();
}
