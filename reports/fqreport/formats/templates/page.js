// The switches and the detail of a cell. Tables, winners and digits come ready-made from page.py.
"use strict";

const controls = document.getElementById("controls");
const main = document.querySelector("main");
const dialog = document.getElementById("detail");
const THREE_DIGITS = new Intl.NumberFormat("en", {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
});
let data, shownView;

// `hidden` counts the disturbed variants that a library's best also stands for.
const bounded = (reading) => reading.disturbed || reading.hidden > 0;
const constantRival = (cell) => cell.constant && !cell.ours;

function best(cells) {
  const [first, ...rest] = [...cells].sort((a, b) => a.cycles - b.cycles);
  return first?.values && { ...first, hidden: rest.filter((cell) => cell.disturbed).length };
}

// For each contest, what Unit.baselines gives: the fastest, and ours for a constant-time rival.
function baselines(name) {
  if (name === data.given.name) return data.given.baselines;
  const contests = data.contests.map(() => []);
  for (const cell of data.cells) if (cell.values) contests[cell.contest].push(cell);
  for (const cell of data.absent) {
    contests[cell.contest].push({ ...cell, cycles: Number.MAX_VALUE, disturbed: true });
  }
  return contests.map((cells) => {
    const own = cells.filter((cell) => cell.library === name || cell.contestant === name);
    const first = best(own);
    const unsafe = first && (!first.constant || own.some((c) => c.disturbed && !c.constant));
    const safe = own.filter((cell) => cell.ours && cell.constant);
    return [first, unsafe && cells.some((c) => c.values && constantRival(c)) ? best(safe) : null];
  });
}

// As Margin.between, which cannot be run beforehand for every baseline.
function relative(reading, baseline) {
  if (!baseline) return { value: NaN, sign: "", text: "n/a" };
  const same = ["cycles", "lo", "hidden"].every((key) => reading[key] === baseline[key]);
  if (!same && bounded(reading) && bounded(baseline)) return { value: NaN, sign: "?", text: "open" };
  const sign = same ? "" : bounded(reading) ? "≤" : bounded(baseline) ? "≥" : "";
  let value = reading.cycles / baseline.cycles;
  let rounded = value;
  if (sign && (reading.disturbed || baseline.disturbed)) {
    value = reading.disturbed ? reading.cycles / baseline.lo : reading.lo / baseline.cycles;
    const step = 10 ** (Math.floor(Math.log10(value)) - 2);
    rounded = (reading.disturbed ? Math.ceil : Math.floor)(value / step) * step;
  }
  return { value, sign, text: sign + THREE_DIGITS.format(rounded) };
}

// `read` gives a reading's {value, sign, text}.
function chosenUnit() {
  const name = controls.unit.value;
  if (name !== "ratio") {
    const read = (reading) => ({
      value: reading.values[name],
      sign: bounded(reading) ? "≤" : "",
      text: reading.texts[name].replace(/^(?=\d)/, reading.hidden ? "≤" : ""),
    });
    return { title: data.units[name], read };
  }
  const pairs = baselines(controls.baseline.value);
  const rule = pairs.some(([, constant]) => constant) ? data.like_for_like : "";
  const read = (reading) => {
    const [fastest, constant] = pairs[reading.contest];
    return relative(reading, (constantRival(reading) && constant) || fastest);
  };
  return { title: `time relative to ${controls.baseline.value}${rule}`, read };
}

function showPlot(figure, unit) {
  const plot = JSON.parse(figure.dataset.plot);
  const ratios = controls.unit.value === "ratio";
  const lines = plot.series.map((line) => ({
    ...line,
    points: line.points
      .map(([x, index, per, hidden]) => {
        const { value, sign } = unit.read({ ...data.cells[index], hidden });
        return { x, y: value / (ratios ? 1 : per), sign };
      })
      .filter((point) => Number.isFinite(point.y) && point.y > 0),
  }));
  const yLabel = ratios ? `time relative to ${controls.baseline.value}` : `${unit.title} per ${plot.per}`;
  const drawn = lines.filter((line) => line.points.length);
  return drawPlot(figure, drawn, plot.x_label, yLabel, plot.logarithmic, plot.doubling);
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
    const cell = data.cells[figure.parentNode.dataset.cell];
    figure.textContent = unit.read({ ...cell, hidden: Number(figure.value) }).text;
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
