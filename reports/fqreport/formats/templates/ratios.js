// A figure in the reader's unit. Only ratios are computed here; all else comes from page_data.py.
"use strict";

const THREE_DIGITS = new Intl.NumberFormat("en", {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
});

// `hidden` counts the disturbed variants that a library's best also stands for.
const bounded = (reading) => reading.disturbed || reading.hidden > 0;
const constantRival = (cell) => cell.constant && !cell.ours;

function best(cells) {
  const [first, ...rest] = [...cells].sort((a, b) => a.cycles - b.cycles);
  return first?.values && { ...first, hidden: rest.filter((cell) => cell.disturbed).length };
}

// For each place, what Unit.baselines gives: the fastest, and ours for a constant-time rival.
function baselines(data, name) {
  if (name === data.given.name) return data.given.baselines;
  const places = data.given.baselines.map(() => []);
  for (const cell of data.cells) if (cell.values) places[cell.place].push(cell);
  for (const cell of data.absent) {
    places[cell.place].push({ ...cell, cycles: Number.MAX_VALUE, disturbed: true });
  }
  return places.map((cells) => {
    let own = cells.filter((cell) => cell.library === name || cell.contestant === name);
    if (own.some((cell) => cell.values && !cell.apart)) own = own.filter((cell) => !cell.apart);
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
function unitOf(data, name, baseline) {
  if (name !== "ratio") {
    const read = (reading) => ({
      value: reading.values[name],
      sign: bounded(reading) ? "≤" : "",
      text: reading.texts[name].replace(/^(?=\d)/, reading.hidden ? "≤" : ""),
    });
    return { title: data.units[name], read };
  }
  const pairs = baselines(data, baseline);
  const rule = pairs.some(([, constant]) => constant) ? data.like_for_like : "";
  const read = (reading) => {
    const [fastest, constant] = pairs[reading.place];
    return relative(reading, (constantRival(reading) && constant) || fastest);
  };
  return { title: `time relative to ${baseline}${rule}`, read };
}
