// The switches and the detail of a cell. Tables, winners and digits come ready-made from page.py.
"use strict";

const controls = document.getElementById("controls");
const main = document.querySelector("main");
const dialog = document.getElementById("detail");
let data, shownView;

// The baseline's cycles in each contest: a contestant's own, or a library's best.
function baselineCycles(name) {
  if (name === data.given.name) return data.given.cycles;
  const cycles = [];
  for (const cell of data.cells) {
    if (cell.values && (cell.library === name || cell.contestant === name)) {
      cycles[cell.contest] = Math.min(cycles[cell.contest] ?? Infinity, cell.values.cycles);
    }
  }
  return cycles;
}

function chosenUnit() {
  const name = controls.unit.value;
  if (name !== "ratio") {
    return {
      title: data.units[name],
      value: (cell) => cell.values[name],
      text: (cell) => cell.texts[name],
    };
  }
  const baseline = baselineCycles(controls.baseline.value);
  const value = (cell) => cell.values.cycles / baseline[cell.contest];
  const digits = { minimumSignificantDigits: 3, maximumSignificantDigits: 3 };
  const format = new Intl.NumberFormat("en", digits).format;
  return {
    title: `time relative to ${controls.baseline.value}`,
    value,
    text: (cell) => (Number.isFinite(value(cell)) ? format(value(cell)) : "n/a"),
  };
}

function showPlot(figure, unit) {
  const plot = JSON.parse(figure.dataset.plot);
  const relative = controls.unit.value === "ratio";
  const lines = plot.series.map((line) => ({
    ...line,
    points: line.points
      .map(([x, index, per]) => {
        const cell = data.cells[index];
        return { x, y: unit.value(cell) / (relative ? 1 : per), disturbed: cell.status !== "ok" };
      })
      .filter((point) => Number.isFinite(point.y) && point.y > 0),
  }));
  const yLabel = relative ? unit.title : `${unit.title} per ${plot.per}`;
  const drawn = lines.filter((line) => line.points.length);
  return drawPlot(figure, drawn, plot.x_label, yLabel, plot.logarithmic);
}

async function update() {
  const view = controls.variants.value + (controls.constant.checked ? "-constant" : "");
  clearPlots();
  if (view !== shownView) main.innerHTML = data.views[(shownView = view)];
  const mode = controls.mode.value;
  for (const part of main.querySelectorAll("[data-mode]")) {
    part.hidden = part.dataset.mode !== "" && part.dataset.mode !== mode;
  }
  const unit = chosenUnit();
  for (const title of main.querySelectorAll(".unit")) title.textContent = unit.title;
  for (const figure of main.querySelectorAll("td > data")) {
    figure.textContent = unit.text(data.cells[figure.parentNode.dataset.cell]);
  }
  document.getElementById("shown").textContent =
    `Showing ${mode} in ${unit.title}; variants: ${controls.variants.selectedOptions[0].text}` +
    (controls.constant.checked ? "; constant-time code only." : ".");
  for (const figure of main.querySelectorAll("section:not([hidden]) figure")) {
    await showPlot(figure, unit);
  }
}

function showDetail(event) {
  const index = event.target.closest("[data-cell]")?.dataset.cell;
  if (index === undefined) return;
  event.preventDefault();
  const cell = data.cells[index];
  dialog.querySelector("h2").textContent = `${cell.contestant}: ${data.contests[cell.contest]}`;
  const list = dialog.querySelector("dl");
  list.replaceChildren();
  for (const [name, text] of Object.entries(cell.details)) {
    list.appendChild(document.createElement("dt")).textContent = name;
    let holder = list.appendChild(document.createElement("dd"));
    if (name === "Repeat" || name === "Reproduce") {
      holder = holder.appendChild(document.createElement("pre"));
    }
    holder.textContent = text;
  }
  dialog.showModal();
}

loadData().then((unpacked) => {
  data = unpacked;
  shownView = controls.variants.value;
  data.views[shownView] = main.innerHTML;
  controls.hidden = false;
  controls.addEventListener("change", (event) => {
    if (event.target === controls.baseline) controls.unit.value = "ratio";
    inTurn(update);
  });
  main.addEventListener("click", showDetail);
  main.addEventListener("keydown", (event) => event.key === "Enter" && showDetail(event));
  dialog.addEventListener("click", (event) => {
    const box = dialog.getBoundingClientRect();
    const [x, y] = [event.clientX, event.clientY];
    const outside = x < box.left || x > box.right || y < box.top || y > box.bottom;
    if (event.target === dialog && outside) dialog.close();
  });
  inTurn(update);
});
