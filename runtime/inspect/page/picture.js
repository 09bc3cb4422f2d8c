// The chosen texture: its controls, its picture, its values and its prints.

import { $, choices, choose, el, encode, fillSelect, follow, get, getJSON, on, oneAtATime, plainRange, report, resourceNamed, setValue, state } from "./common.js";
import { layOut, onClick, onView, pointedAt, scale, unmark } from "./stage.js";

const canvas = $("#picture");
const pick = (...keys) => Object.fromEntries(keys.map(key => [key, choices[key]]));
const place = () => pick("name", "after", "mip", "layer", "stencil");
const display = () => pick("channels", "min", "max", "srgb");

let shown = null; // the place and the frame of the picture, which the server holds on to
let outdated = false;
on("change", () => { outdated = true; });

// fetchPicture paints the same frame again while the page is paused, if it can.
async function fetchPicture(at) {
  const parameters = { ...at, ...display(), compress: false };
  const canRepaint = state.paused && !outdated && shown && JSON.stringify(shown.at) === JSON.stringify(at);
  outdated = false;
  if (canRepaint) {
    try {
      return await get("texture.png", { ...parameters, frame: shown.frame });
    } catch (error) {
      if (error.status !== 410) throw error;
    }
  }
  return get("texture.png", parameters);
}

const refresh = follow(0, async () => {
  const at = place(), response = await fetchPicture(at);
  const bitmap = await createImageBitmap(await response.blob(), { colorSpaceConversion: "none" });
  Object.assign(canvas, { width: bitmap.width, height: bitmap.height, hidden: false });
  canvas.getContext("2d").drawImage(bitmap, 0, 0);
  bitmap.close();
  shown = { at, frame: response.headers.get("Inspect-Frame") };
  Object.assign(canvas.dataset, { name: at.name, after: at.after, frame: shown.frame });
  $("#srgb").checked = response.headers.get("Inspect-Srgb") === "true";
  $("#absent").hidden = true;
  report("picture", "");
  layOut();
}, error => {
  const isTheProgram = (error.status ?? 503) === 503; // then the last good picture stays
  report("picture", error.status === 503 ? error.message : "");
  if (!isTheProgram) {
    shown = null;
    canvas.hidden = true;
    Object.assign($("#absent"), { hidden: false, textContent: error.message });
    layOut();
  }
});

let asked = "";
on("choice", () => {
  const now = JSON.stringify([place(), display()]);
  if (now !== asked) refresh();
  asked = now;
});

// showTexture turns to a part of a texture. The range of another texture would not suit it.
export function showTexture({ name, mip = 0, layer = 0 }, others = {}) {
  choose({ ...(name === choices.name ? {} : { ...plainRange, stencil: "" }), name, mip, layer, ...others });
}

on("choice frame", () => {
  const textures = state.frame?.resources?.filter(r => r.kind === "texture") ?? [];
  const texture = resourceNamed(choices.name, true);
  if (!texture && choices.name === "screen" && textures.length) return showTexture(textures.at(-1));
  fillSelect($("#texture"), { Textures: textures.map(t => t.name) }, choices.name);
  const layers = texture?.dimension === "3d" ? Math.max(1, texture.layers >> choices.mip) : texture?.layers;
  for (const [key, count] of [["mip", texture?.mips], ["layer", layers]]) {
    $("#" + key).parentElement.hidden = !(count > 1) && choices[key] === "0";
    $("#" + key).max = count - 1;
  }
  for (const key of ["mip", "layer", "min", "max"]) setValue($("#" + key), choices[key]);
  $("#stencil").parentElement.hidden = !texture?.stencil || texture.format === "stencil8";
  $("#stencil").checked = Boolean(choices.stencil);
  $("#channels").hidden = texture?.channels === 1;
  [...$("#channels").children].forEach((button, i) => {
    button.ariaPressed = button.value === choices.channels;
    button.disabled = i > texture?.channels;
  });
  $("#png").href = "texture.png?" + encode({ ...place(), ...display() });
});

$("#texture").onchange = event => showTexture({ name: event.target.value });
for (const key of ["mip", "layer", "min", "max"]) $("#" + key).onchange = event => choose({ [key]: event.target.value.trim() });
$("#stencil").onchange = event => choose({ ...plainRange, stencil: event.target.checked ? "true" : "" });
$("#srgb").onchange = event => choose({ srgb: event.target.checked });
for (const button of $("#channels").children) button.onclick = () => choose({ channels: button.value });

$("#auto").onclick = async () => {
  const summary = await getJSON("texture.json", { ...place(), frame: state.paused && shown ? shown.frame : "" });
  const channels = choices.channels === "rgb" ? [0, 1, 2] : ["rgba".indexOf(choices.channels)];
  const ends = channels.flatMap(c => [summary.min[c], summary.max[c]]).filter(Number.isFinite);
  const min = Math.min(...ends), max = Math.max(...ends);
  choose(min < max ? { min, max } : { min: Math.min(0, min), max: max > 0 ? max : 1 });
};

const showTexel = oneAtATime(async () => {
  const texel = shown && pointedAt();
  if (!texel) {
    const hint = state.status?.takesInput ? "Shift and drag or scroll to pan or zoom" : "Drag to pan, scroll to zoom";
    return $("#texel").replaceChildren(el("span", { className: "faint" }, shown ? hint + ", click for prints" : ""));
  }
  const answer = await getJSON("texels.json", { ...shown.at, frame: shown.frame, ...texel }).catch(() => null);
  const values = answer?.rows[0][0] ?? [];
  $("#texel").replaceChildren(el("span", { className: "faint" }, `(${texel.x}, ${texel.y})`), ...values.map((value, c) =>
    el("span", { className: typeof value === "string" ? "nan" : values.length > 1 ? "rgba"[c] : "" }, String(value))));
});

onView(() => {
  const format = resourceNamed(choices.name, true)?.format;
  $("#facts").textContent = shown ? [format, `${canvas.width} × ${canvas.height}`, `${Math.round(100 * scale())}%`].filter(Boolean).join(" · ") : "";
  showTexel();
});

onClick(async texel => {
  const show = (...parts) => $("#prints div").replaceChildren(...parts);
  $("#prints").hidden = false;
  $("#prints h2 span").textContent = `Prints at (${texel.x}, ${texel.y})`;
  show(el("p", { className: "faint" }, "Rendering with prints…"));
  try {
    const lines = await getJSON("prints.json", { ...pick("name", "after", "mip"), ...texel });
    show(...lines.map((line, i) => {
      const repeats = ["pass", "file", "line"].every(key => line[key] === lines[i - 1]?.[key]);
      const source = [el("p", { className: "faint" }, `${line.file}:${line.line}`), el("pre", {}, unindented(line.source ?? []))];
      return el("article", {}, ...(repeats ? [] : source), el("p", { className: line.failed ? "bad" : "" }, line.text));
    }));
    if (!lines.length) show(el("p", { className: "faint" }, "Nothing prints here. To see a value, add a line such as //wgslgen:print x to a shader."));
  } catch (error) {
    show(el("p", { className: "bad" }, error.message));
  }
});

function unindented(lines) {
  const indent = Math.min(...lines.filter(line => line.trim()).map(line => line.search(/\S/)));
  return lines.map(line => line.slice(indent)).join("\n").replace(/^\n+/, "");
}

$("#prints h2 button").onclick = () => {
  $("#prints").hidden = true;
  unmark();
};
