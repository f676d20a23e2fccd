// Draws the report's plots with BokehJS. The colours suit a light and a dark page alike.
"use strict";

const AXIS_COLOUR = "#7d8590";
const DASHES = { solid: [], dashed: [5, 4], dotted: [2, 3] };
const MARKERS = { "≤": "inverted_triangle", "≥": "triangle" };
const GLYPHS = { circle: "●", square: "■", plus: "✚", star: "★", x: "×", asterisk: "✳" };
const plotViews = [];
const stroke = (line) => (line.dotted ? "dotted" : line.dashed ? "dashed" : "solid");

function clearPlots() {
  for (const view of plotViews.splice(0)) view.remove();
}

// Unticking a line hides it, and the axes then fit the rest.
function legendItem(line, renderers) {
  const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: true });
  box.addEventListener("change", () => renderers.forEach((each) => (each.visible = box.checked)));
  const sample = document.createElement("i");
  sample.style.cssText = `--own: ${line.colour}; --stroke: ${stroke(line)}`;
  sample.dataset.glyph = GLYPHS[line.shape];
  const item = document.createElement("li");
  item.appendChild(document.createElement("label")).append(box, sample, line.name);
  return item;
}

// Bokeh's own logarithmic ticks are linear ones below two decades, and crowd at the top.
function setTicks(plot, lines, logarithmic) {
  plot.yaxes[0].formatter = new Bokeh.NumeralTickFormatter({ format: "0,0.[000]" });
  const points = lines.flatMap((line) => line.points);
  if (points.every((point) => Number.isInteger(point.x))) plot.xaxes[0].ticker.min_interval = 1;
  const ys = points.map((point) => point.y);
  const span = Math.max(...ys) / Math.min(...ys);
  plot.yaxes[0].minor_tick_line_color = null;
  if (!logarithmic || span < 8) return;
  const steps = span > 300 ? [1, 3] : [1, 2, 5];
  const decades = Array.from({ length: 16 }, (_, index) => 10 ** (index - 4));
  const ticks = decades.flatMap((decade) => steps.map((step) => step * decade));
  plot.yaxes[0].ticker = new Bokeh.FixedTicker({ ticks });
}

// At most six sizes, named as the tables name them: those measured, or else evenly spaced ones.
function setDoublingTicks(plot, lines) {
  const sizes = [...new Set(lines.flatMap((line) => line.points.map((point) => point.x)))];
  const [least, most] = [Math.min(...sizes), Math.max(...sizes)].map(Math.log2);
  const step = [1, 2, 4].find((each) => 5 * each >= most - least) ?? 5;
  const even = Array.from({ length: 6 }, (_, index) => 2 ** (Math.ceil(least) + step * index));
  const apart = sizes.every((a) => sizes.every((b) => a >= b || Math.log2(b / a) > (most - least) / 7));
  const ticks = apart || most - least < 1 ? sizes : even;
  const name = (x) => (x >= 8192 && Math.log2(x) % 1 === 0 ? `2^${Math.log2(x)}` : x.toLocaleString("en"));
  plot.xaxes[0].ticker = plot.xgrids[0].ticker = new Bokeh.FixedTicker({ ticks });
  plot.xaxes[0].major_label_overrides = new Map(ticks.map((x) => [x, name(x)]));
}

function dataSource(line, points) {
  const [apart, dot] = [Math.ceil(points.length / 20), line.shape === "circle" ? 5 : 8];
  const column = (value) => points.map(value);
  return new Bokeh.ColumnDataSource({
    data: {
      x: column((point) => point.x),
      y: column((point) => point.y),
      name: column(() => line.name),
      sign: column((point) => point.sign),
      note: column((point) => point.note ?? ""),
      flag: column((point) => point.flag ?? ""),
      marker: column((point) => (point.flag ? "diamond" : (MARKERS[point.sign] ?? line.shape))),
      size: column((point, index) => (point.flag ? 13 : point.sign ? 7 : index % apart ? 0 : dot)),
    },
  });
}

// A bound is no point of the line: it stands apart, as a hollow triangle.
function addLine(plot, line) {
  const exact = line.points.filter((point) => !point.sign);
  const bounds = line.points.filter((point) => point.sign);
  const flagged = exact.some((point) => point.flag);
  const [x, y, marker, size, flag] = ["x", "y", "marker", "size", "flag"].map((field) => ({ field }));
  const style = { source: dataSource(line, exact), color: line.colour };
  const hovered = [plot.line(x, y, { ...style, line_width: 2, line_dash: DASHES[stroke(line)] })];
  if (bounds.length) {
    const source = dataSource(line, bounds);
    hovered.push(plot.scatter(x, y, { ...style, source, marker, size, fill_alpha: 0 }));
  }
  const all = [...hovered, plot.scatter(x, y, { ...style, marker, size })];
  if (flagged) {
    const font = { text_font_size: "11px", text_align: "right", x_offset: -6, y_offset: -4 };
    all.push(plot.text(x, y, flag, { ...style, ...font }));
  }
  return { all, hovered };
}

// `lines` are {name, colour, shape, dashed, points: [{x, y, sign, note, flag}]}, or dotted.
async function drawPlot(figure, lines, xLabel, yLabel, logarithmic, doubling = false) {
  if (!window.Bokeh) {
    const text = await unpack("bokeh");
    document.head.append(Object.assign(document.createElement("script"), { text }));
  }
  const [holder, legend] = [figure.querySelector(".canvas"), figure.querySelector("ul")];
  holder.replaceChildren();
  legend.replaceChildren();
  if (!lines.length) {
    holder.textContent = "Nothing to plot in this unit.";
    return;
  }
  const plot = Bokeh.Plotting.figure({
    height: 300,
    sizing_mode: "stretch_width",
    output_backend: "svg",
    tools: [],
    toolbar_location: null,
    x_axis_label: xLabel,
    y_axis_label: yLabel,
    x_axis_type: doubling ? "log" : "linear",
    y_axis_type: logarithmic ? "log" : "linear",
    background_fill_color: null,
    border_fill_color: null,
    outline_line_color: null,
  });
  plot.y_range.only_visible = true;
  if (!logarithmic) plot.y_range.start = 0;
  for (const axis of [...plot.xaxes, ...plot.yaxes]) {
    for (const part of ["axis_line", "major_tick_line", "minor_tick_line"]) {
      axis[`${part}_color`] = AXIS_COLOUR;
    }
    axis.axis_label_text_color = axis.major_label_text_color = AXIS_COLOUR;
    axis.axis_label_text_font_style = "normal";
  }
  setTicks(plot, lines, logarithmic);
  if (doubling) setDoublingTicks(plot, lines);
  for (const grid of [...plot.xgrids, ...plot.ygrids]) {
    grid.setv({ grid_line_color: AXIS_COLOUR, grid_line_alpha: 0.2 });
  }
  const drawn = lines.map((line) => addLine(plot, line));
  legend.append(...lines.map((line, index) => legendItem(line, drawn[index].all)));
  if (lines.some((line) => line.points.some((point) => point.sign))) {
    legend.appendChild(document.createElement("li")).textContent = "▽ at most, △ at least";
  }
  const renderers = drawn.flatMap((parts) => parts.hovered);
  const tooltips = "@name: @sign@y{0,0.[00]} at @x{0,0.[00]} @note";
  plot.add_tools(new Bokeh.HoverTool({ renderers, tooltips, line_policy: "nearest" }));
  plotViews.push(await Bokeh.Plotting.show(plot, holder));
}
