// Draws the report's plots with BokehJS. The colours suit a light and a dark page alike.
"use strict";

const AXIS_COLOUR = "#7d8590";
const plotViews = [];

function clearPlots() {
  for (const view of plotViews.splice(0)) view.remove();
}

function plotLegend(lines) {
  const list = document.createElement("ul");
  for (const line of lines) {
    const sample = document.createElement("i");
    sample.style.borderTop = `3px ${line.dashed ? "dashed" : "solid"} ${line.colour}`;
    list.appendChild(document.createElement("li")).append(sample, line.name);
  }
  return list;
}

function addLine(plot, line) {
  const column = (value) => line.points.map(value);
  const few = line.points.length < 30;
  const source = new Bokeh.ColumnDataSource({
    data: {
      x: column((point) => point.x),
      y: column((point) => point.y),
      name: column((point) => line.name + (point.disturbed ? " (disturbed)" : "")),
      note: column((point) => point.note ?? ""),
      flag: column((point) => point.flag ?? ""),
      marker: column((point) => (point.flag ? "diamond" : point.disturbed ? "x" : "circle")),
      size: column((point) => (point.flag ? 13 : point.disturbed || few ? 5 : 0)),
    },
  });
  const [x, y, marker, size, flag] = ["x", "y", "marker", "size", "flag"].map((field) => ({ field }));
  const style = { source, color: line.colour };
  if (few || line.points.some((point) => point.flag || point.disturbed)) {
    plot.scatter(x, y, { ...style, marker, size });
  }
  if (line.points.some((point) => point.flag)) {
    const font = { text_font_size: "11px", text_align: "right", x_offset: -6, y_offset: -4 };
    plot.text(x, y, flag, { ...style, ...font });
  }
  return plot.line(x, y, { ...style, line_width: 2, line_dash: line.dashed ? [5, 4] : [] });
}

// `lines` are {name, colour, dashed, points: [{x, y, disturbed, note, flag}]}.
async function drawPlot(figure, lines, xLabel, yLabel, logarithmic) {
  const holder = document.createElement("div");
  figure.replaceChildren(figure.firstElementChild, holder, plotLegend(lines));
  if (!lines.length) {
    holder.textContent = "Nothing to plot in this unit.";
    return;
  }
  const plot = Bokeh.Plotting.figure({
    height: 320,
    sizing_mode: "stretch_width",
    output_backend: "svg",
    tools: [],
    toolbar_location: null,
    x_axis_label: xLabel,
    y_axis_label: yLabel,
    y_axis_type: logarithmic ? "log" : "linear",
    background_fill_color: null,
    border_fill_color: null,
    outline_line_color: null,
  });
  if (!logarithmic) plot.y_range.start = 0;
  for (const axis of [...plot.xaxes, ...plot.yaxes]) {
    for (const part of ["axis_line", "major_tick_line", "minor_tick_line"]) {
      axis[`${part}_color`] = AXIS_COLOUR;
    }
    axis.axis_label_text_color = axis.major_label_text_color = AXIS_COLOUR;
    axis.axis_label_text_font_style = "normal";
  }
  for (const grid of [...plot.xgrids, ...plot.ygrids]) {
    grid.setv({ grid_line_color: AXIS_COLOUR, grid_line_alpha: 0.2 });
  }
  const renderers = lines.map((line) => addLine(plot, line));
  const tooltips = "@name: @y{0,0.[00]} at @x @note";
  plot.add_tools(new Bokeh.HoverTool({ renderers, tooltips, line_policy: "nearest" }));
  plotViews.push(await Bokeh.Plotting.show(plot, holder));
}
