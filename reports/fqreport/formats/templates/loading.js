// Unpacks a page's data when it is first needed, and runs its redraws one at a time.
"use strict";

const unpacked = new Map();

function unpack(id) {
  if (!unpacked.has(id)) {
    const text = atob(document.getElementById(id).text);
    const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    unpacked.set(id, new Response(stream).json());
  }
  return unpacked.get(id);
}

// Plots are drawn asynchronously, so redraws must not overlap. `aria-busy` is set meanwhile.
let pending = Promise.resolve();
function inTurn(redraw) {
  const main = document.querySelector("main");
  main.ariaBusy = "true";
  const mine = (pending = pending.then(redraw).catch(console.error));
  mine.then(() => (main.ariaBusy = String(pending !== mine)));
  return mine;
}
