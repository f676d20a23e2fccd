// The switches and the detail of a cell. Tables, winners and digits come ready-made from page.py.
// Only what is near the screen is fitted or drawn, so that a large page opens at once.
"use strict";

const options = document.getElementById("options");
const controls = document.getElementById("controls");
const main = document.querySelector("main");
const dialog = document.getElementById("detail");
const views = new Map(); // Those that have been shown, as nodes.
let shownView;
let waiting = new Set(); // The tables to fit and the plots to draw.
let unit;

async function chosenUnit() {
  return (unit ??= unitOf(await unpack("figures"), controls.unit.value, controls.baseline.value));
}

async function showPlot(figure) {
  const [{ cells }, { read, title }] = [await unpack("figures"), await chosenUnit()];
  const plot = JSON.parse(figure.dataset.plot);
  const ratios = controls.unit.value === "ratio";
  const lines = plot.series.map((line) => ({
    ...line,
    points: line.points
      .map(([x, index, per, hidden]) => {
        const { value, sign } = read({ ...cells[index], hidden });
        return { x, y: value / (ratios ? 1 : per), sign };
      })
      .filter((point) => Number.isFinite(point.y) && point.y > 0),
  }));
  const yLabel = ratios ? `time relative to ${controls.baseline.value}` : `${title} per ${plot.per}`;
  const drawn = lines.filter((line) => line.points.length);
  return drawPlot(figure, drawn, plot.x_label, yLabel, plot.logarithmic, plot.doubling);
}

async function reveal(reach = 200) {
  for (const part of waiting) {
    if (!part.checkVisibility()) continue;
    const { top, bottom } = part.getBoundingClientRect();
    if (bottom < -reach || top > innerHeight + reach) continue;
    waiting.delete(part);
    if (!part.dataset.plot) fitTable(part);
    else {
      await new Promise((resume) => setTimeout(resume)); // The reader's input goes first.
      await showPlot(part);
    }
  }
}

let revealing = false;
function revealSoon() {
  if (revealing) return;
  revealing = true;
  inTurn(() => ((revealing = false), reveal()));
}

function showMode() {
  const mode = controls.mode.value;
  for (const part of main.querySelectorAll("[data-mode]")) {
    part.hidden = part.dataset.mode !== "" && part.dataset.mode !== mode;
  }
  const title = main.querySelector(".unit")?.textContent ?? controls.unit.selectedOptions[0].text;
  document.getElementById("shown").textContent =
    `Showing ${mode} in ${title}; variants: ${controls.variants.selectedOptions[0].text}` +
    (controls.constant.checked ? "; constant-time code only." : ".");
  waiting = new Set(main.querySelectorAll(".scroll, [data-plot]"));
}

async function update() {
  const view = controls.variants.value + (controls.constant.checked ? "-constant" : "");
  clearPlots();
  main.querySelectorAll(".scroll").forEach(restoreTable);
  if (view !== shownView) {
    views.set(shownView, [...main.childNodes]);
    if (views.has(view)) main.replaceChildren(...views.get(view));
    else main.innerHTML = await unpack(`view-${view}`);
    shownView = view;
  }
  unit = undefined;
  const [{ cells }, { read, title }] = [await unpack("figures"), await chosenUnit()];
  for (const each of main.querySelectorAll(".unit")) each.textContent = title;
  for (const figure of main.querySelectorAll("td > data")) {
    const cell = cells[figure.parentNode.dataset.cell];
    figure.textContent = read({ ...cell, hidden: Number(figure.value) }).text;
  }
  showMode();
  await reveal();
}

async function showDetail(index) {
  const [title, details] = (await unpack("details"))[index];
  dialog.querySelector("h2").textContent = title;
  const list = dialog.querySelector("dl");
  list.replaceChildren();
  for (const [name, text] of Object.entries(details)) {
    list.appendChild(document.createElement("dt")).textContent = name;
    let holder = list.appendChild(document.createElement("dd"));
    if (name === "Repeat" || name === "Reproduce") {
      holder = holder.appendChild(document.createElement("pre"));
    }
    holder.textContent = text;
  }
  dialog.showModal();
}

function activate(event) {
  const { choose } = event.target.dataset;
  if (choose && event.type === "click") {
    controls.mode.value = choose;
    inTurn(update).then(() => main.querySelector(":not([hidden]) > .more button")?.focus());
  }
  const cell = event.target.closest("[data-cell], .bars tr");
  const index = (cell?.querySelector("[data-cell]") ?? cell)?.dataset.cell;
  if (index === undefined) return;
  event.preventDefault();
  inTurn(() => showDetail(index));
}

let width = innerWidth;
function refit() {
  if (width !== innerWidth) {
    width = innerWidth;
    options.open ||= !matchMedia("(max-width: 40rem)").matches;
    for (const holder of main.querySelectorAll(".scroll")) {
      restoreTable(holder);
      waiting.add(holder);
    }
  }
  revealSoon();
}

controls.reset(); // A browser may have kept the last visit's choices.
shownView = controls.variants.value;
options.open = !matchMedia("(max-width: 40rem)").matches;
options.hidden = false;
controls.addEventListener("change", (event) => {
  if (event.target === controls.baseline) controls.unit.value = "ratio";
  inTurn(update);
});
controls.print.addEventListener("click", () => inTurn(() => reveal(Infinity)).then(() => print()));
main.addEventListener("click", activate);
main.addEventListener("keydown", (event) =>
  event.key === "Enter" || event.key === " " ? activate(event) : moveFocus(event),
);
main.addEventListener("toggle", revealSoon, true);
addEventListener("scroll", revealSoon);
addEventListener("resize", refit);
dialog.addEventListener("click", (event) => {
  const box = dialog.getBoundingClientRect();
  const [x, y] = [event.clientX, event.clientY];
  const outside = x < box.left || x > box.right || y < box.top || y > box.bottom;
  if (event.target === dialog && outside) dialog.close();
});
showMode();
inTurn(() => reveal(0));
