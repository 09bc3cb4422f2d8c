// Where the picture lies, and what the pointer does over it.

import { $, resourceNamed, state } from "./common.js";

const area = $("#area"), canvas = $("#picture"), marker = $("#marker");

// The view is relative to the picture, so that it stays on one spot through mip levels and targets.
const fitted = { zoom: 1, x: 0.5, y: 0.5 };
let view = { ...fitted };
let hover = null, marked = null, drag = null;

// pointer is what the program is told. Its wheel is what has not been sent yet.
export const pointer = { x: 0, y: 0, down: false, wheel: 0 };

const listeners = { pointer() {}, view() {}, click() {} };
export const onPointer = listener => { listeners.pointer = listener; };
export const onView = listener => { listeners.view = listener; };
export const onClick = listener => { listeners.click = listener; };

const fitScale = () => Math.min(area.clientWidth / canvas.width, area.clientHeight / canvas.height);
export const scale = () => view.zoom * fitScale();

// texelAt returns the texel at a spot, whose coordinates run from 0 to 1, or null.
function texelAt(spot) {
  const isInside = spot && spot.x >= 0 && spot.x < 1 && spot.y >= 0 && spot.y < 1 && !canvas.hidden;
  return isInside ? { x: Math.floor(spot.x * canvas.width), y: Math.floor(spot.y * canvas.height) } : null;
}

// pointedAt returns the texel under the pointer, or else the one that was clicked.
export const pointedAt = () => texelAt(hover) ?? texelAt(marked);

export function unmark() {
  marked = null;
  layOut();
}

export function layOut() {
  const place = (element, ...box) => ["left", "top", "width", "height"].forEach((side, i) => { element.style[side] = box[i] + "px"; });
  const size = scale(), width = canvas.width * size, height = canvas.height * size;
  const left = Math.round(area.clientWidth / 2 - view.x * width), top = Math.round(area.clientHeight / 2 - view.y * height);
  place(canvas, left, top, width, height);
  canvas.style.imageRendering = size >= 1 ? "pixelated" : "auto";
  const texel = texelAt(marked), side = Math.max(size, 7);
  marker.hidden = !texel;
  if (texel) place(marker, left + (texel.x + 0.5) * size - side / 2, top + (texel.y + 0.5) * size - side / 2, side, side);
  listeners.view();
}
new ResizeObserver(layOut).observe(area);

function spotOf(event) {
  const box = canvas.getBoundingClientRect();
  return { x: (event.clientX - box.left) / (box.width || 1), y: (event.clientY - box.top) / (box.height || 1) };
}

const isForProgram = event => state.status?.takesInput && !event.shiftKey && !state.paused;

function tellProgram(event) {
  const screen = resourceNamed("screen", true), spot = spotOf(event);
  if (!state.status?.takesInput || !screen || canvas.hidden) return;
  Object.assign(pointer, { x: spot.x * screen.width, y: spot.y * screen.height, down: Boolean(drag?.isForProgram) });
  listeners.pointer();
}

area.onpointerdown = event => {
  if (event.button !== 0) return;
  area.setPointerCapture(event.pointerId);
  drag = { x: event.clientX, y: event.clientY, from: { ...view }, moved: false, isForProgram: isForProgram(event) };
  tellProgram(event);
};

area.onpointermove = event => {
  if (drag) {
    const right = event.clientX - drag.x, down = event.clientY - drag.y;
    drag.moved ||= Math.hypot(right, down) > 3;
    if (drag.moved && !drag.isForProgram) {
      view.x = drag.from.x - right / (canvas.width * scale());
      view.y = drag.from.y - down / (canvas.height * scale());
    }
  }
  hover = spotOf(event);
  layOut();
  tellProgram(event);
};

area.onpointerup = area.onpointercancel = event => {
  const texel = event.type === "pointerup" && drag && !drag.moved && texelAt(spotOf(event));
  drag = null;
  tellProgram(event);
  if (texel) {
    marked = spotOf(event);
    layOut();
    listeners.click(texel);
  }
};

area.onpointerleave = () => {
  hover = null;
  layOut();
};

area.addEventListener("wheel", event => {
  event.preventDefault();
  const notches = (event.deltaY || event.deltaX) / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3); // Shift turns the wheel sideways
  if (isForProgram(event)) {
    pointer.wheel += notches;
    tellProgram(event);
    return;
  }
  const spot = spotOf(event), zoom = Math.min(Math.max(view.zoom * 1.4 ** -notches, Math.min(0.5, 1 / fitScale())), Math.max(1, 128 / fitScale()));
  const shrink = view.zoom / zoom;
  view = { zoom, x: spot.x + (view.x - spot.x) * shrink, y: spot.y + (view.y - spot.y) * shrink };
  layOut();
}, { passive: false });

$("#fit").onclick = () => {
  view = { ...fitted };
  layOut();
};

$("#actual").onclick = () => {
  view = { ...fitted, ...marked, zoom: 1 / fitScale() };
  layOut();
};
