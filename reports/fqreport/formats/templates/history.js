// The history of one field and trace: a line per implementation, a point per run.
"use strict";

const controls = document.getElementById("controls");
const figure = document.querySelector("figure");
let data;

// Fills each list with what the choices before it leave, and returns the lines that remain.
function narrow(wanted) {
  let lines = data.lines;
  for (const list of controls.elements) {
    const values = [...new Set(lines.map((line) => line[list.name]))];
    const chosen = [wanted[list.name], list.value, "mul"].find((value) => values.includes(value));
    list.replaceChildren(...values.map((value) => new Option(value, value)));
    list.value = chosen ?? values[0];
    lines = lines.filter((line) => line[list.name] === list.value);
  }
  return lines;
}

function show(wanted) {
  const lines = narrow(wanted).map((line) => ({
    name: line.name,
    colour: line.colour,
    shape: line.shape,
    points: line.runs.map((run, index) => ({
      x: run + 1,
      y: line.cycles[index],
      sign: line.disturbed.includes(run) ? "≤" : "",
      note: `${data.runs[run].commit} ${data.runs[run].date.slice(0, 10)}`,
      flag: line.steps.includes(run) ? data.runs[run].commit.slice(0, 7) || `run ${run + 1}` : "",
    })),
  }));
  clearPlots();
  figure.firstElementChild.textContent = `${controls.trace.value} over ${controls.field.value}`;
  return drawPlot(figure, lines, "run", "core cycles", true);
}

function showStep(event) {
  const place = event.target.closest("[data-cell]")?.dataset.cell;
  if (!place) return;
  inTurn(() => show(JSON.parse(place)));
  scrollTo(0, 0);
}

unpack("data").then((loaded) => {
  data = loaded;
  controls.addEventListener("change", () => inTurn(() => show({})));
  document.addEventListener("click", showStep);
  document.addEventListener("keydown", (event) => event.key === "Enter" && showStep(event));
  inTurn(() => show({}));
});
