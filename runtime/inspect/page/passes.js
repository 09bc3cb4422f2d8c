// The list of passes, and what the chosen one writes and reads.

import { $, act, choices, choose, el, on, resourceNamed, state } from "./common.js";
import { showBuffer } from "./buffers.js";
import { showTexture } from "./picture.js";

const list = $("#passes");
const passes = () => state.frame?.passes ?? [];
const milliseconds = time => time === undefined ? "" : time.toFixed(time < 0.1 ? 3 : 2);
const isTexture = use => Boolean(resourceNamed(use.name, true));

// choosePass turns to what a pass writes, or with no pass to the screen at the frame's end.
function choosePass(pass) {
  if (!pass) return showTexture({ name: resourceNamed("screen", true) ? "screen" : choices.name }, { after: "" });
  const textures = pass.writes.filter(isTexture), buffer = pass.writes.find(use => !isTexture(use));
  const texture = textures.find(use => use.name === choices.name) ?? textures[0];
  if (texture) showTexture(texture, { after: pass.number });
  else choose({ after: pass.number });
  if (buffer) showBuffer(buffer.name);
}

function newRow(index) {
  const box = el("input", { type: "checkbox", title: "Switch the pass on or off", onclick: event => event.stopPropagation() });
  box.onchange = async () => {
    box.disabled = true;
    await act("switch", { pass: index + 1, to: box.checked ? "on" : "off" });
    box.disabled = false;
  };
  return el("li", { onclick: () => choosePass(passes()[index]) },
    box, el("span", { className: "number" }, index + 1), el("button", { className: "plain name" }), el("span", { className: "time" }), el("span", { className: "bar" }));
}

on("frame choice", () => {
  const slowest = passes().reduce((most, p) => Math.max(most, p.milliseconds ?? 0), 0);
  while (list.children.length > passes().length) list.lastChild.remove();
  passes().forEach((pass, i) => {
    const row = list.children[i] ?? list.appendChild(newRow(i));
    const [box, , name, time, bar] = row.children;
    row.className = pass.on && !pass.dropped ? "pass" : "pass idle";
    row.ariaCurrent = String(pass.number) === choices.after;
    row.title = pass.dropped ? `Dropped, as ${pass.dropped}` : pass.name;
    if (!box.disabled) box.checked = pass.on;
    name.textContent = pass.name.replace(/( #\d+) \(.*\)$/, "$1"); // the Go line is in the title
    time.textContent = pass.dropped ? "dropped" : milliseconds(pass.milliseconds);
    bar.style.width = 64 * (pass.milliseconds ?? 0) / (slowest || 1) + "px";
  });
  $("#end").ariaCurrent = choices.after === "";
  $("#total").textContent = state.frame?.milliseconds === undefined ? "" : milliseconds(state.frame.milliseconds) + " ms";
  showUses(passes()[choices.after - 1]);
});

const maxChips = 100;
let usesShown = "";

function showUses(pass) {
  $("#uses").hidden = !pass;
  const key = JSON.stringify([pass?.writes, pass?.reads, choices]);
  if (!pass) return;
  $("#uses h2").replaceChildren(`After pass ${pass.number}, ${pass.name}`, el("span", { className: "time" }, pass.kind));
  if (key === usesShown) return;
  usesShown = key;
  $("#uses dl").replaceChildren(...["writes", "reads"].filter(verb => pass[verb].length).flatMap(verb => [
    el("dt", {}, verb),
    el("dd", {}, ...pass[verb].slice(0, maxChips).map(chip), pass[verb].length > maxChips ? `and ${pass[verb].length - maxChips} more` : ""),
  ]));
}

function chip(use) {
  const { name, mip = 0, layer = 0 } = use;
  const isShown = isTexture(use) ? name === choices.name && mip === Number(choices.mip) && layer === Number(choices.layer) : name === choices.buffer;
  return el("button", { ariaPressed: isShown, onclick: () => isTexture(use) ? showTexture(use) : showBuffer(name) },
    name + (mip ? `, mip ${mip}` : "") + (layer ? `, layer ${layer}` : ""));
}

$("#end").onclick = () => choosePass(null);

addEventListener("keydown", event => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step || event.target.matches("select, input:not([type=checkbox])")) return;
  event.preventDefault();
  const index = Math.max(0, (choices.after ? choices.after - 1 : passes().length) + step);
  choosePass(passes()[index]);
  list.children[index]?.scrollIntoView({ block: "nearest" });
});
