// The page's header, and its link to the program.

import { $, el, follow, get, getJSON, on, oneAtATime, post, report, state, tell } from "./common.js";
import { pointer, onPointer } from "./stage.js";
import "./picture.js";
import "./passes.js";
import "./buffers.js";

let askedAt = 0; // for a frame that has not come yet
let reachable = true;

follow(500, async () => {
  askedAt = performance.now();
  try {
    state.frame = await getJSON("frame.json");
  } finally {
    askedAt = 0;
  }
  tell("frame");
  if (!$("#plan").hidden) await showPlan();
}, () => {}); // the picture shows the same error

const exchange = oneAtATime(async () => {
  const { clientWidth: width, clientHeight: height } = $("#area");
  const input = { ...pointer, width, height, paused: state.paused };
  pointer.wheel = 0;
  const before = state.status;
  try {
    state.status = await post("input", input);
    reachable = true;
  } catch {
    reachable = false;
  }
  const waits = askedAt && performance.now() - askedAt > 2000;
  $("#connection").textContent = !reachable ? "The program cannot be reached" : waits ? "Waiting for the program to render" : "";
  if (!reachable) return;
  const { title, errors, version } = state.status;
  $("#title").textContent = title || "inspect";
  document.title = `${title || "inspect"} · wgslgen`;
  report("program", errors.join("\n\n"));
  tell("status");
  if (before && before.version !== version) tell("change");
});
setInterval(exchange, 400);
onPointer(exchange);
on("change", exchange);

async function togglePause() {
  state.paused = !state.paused;
  $("#pause").ariaPressed = state.paused;
  await exchange();
  if (!state.paused) tell("change");
}
$("#pause").onclick = togglePause;
addEventListener("keydown", event => {
  if (event.key === " " && event.target === document.body) {
    event.preventDefault();
    togglePause();
  }
});

async function showPlan() {
  const text = await (await get("plan.txt")).text();
  if ($("#plan pre").textContent !== text) {
    $("#plan pre").textContent = text;
    $("#plan img").src = URL.createObjectURL(await (await get("plan.svg")).blob());
  }
}
$("#plan img").onload = event => URL.revokeObjectURL(event.target.src);
$("#show-plan").onclick = () => {
  $("#plan").hidden = !$("#plan").hidden;
  $("#show-plan").ariaPressed = !$("#plan").hidden;
  if (!$("#plan").hidden) showPlan().catch(error => { $("#plan pre").textContent = error.message; });
};

$("#diagnose").onclick = async () => {
  const show = (...parts) => $("#findings div").replaceChildren(...parts);
  $("#diagnose").disabled = true;
  $("#findings").hidden = false;
  show(el("p", { className: "faint" }, "Running the frame pass by pass…"));
  try {
    const findings = await post("diagnose");
    show(...findings.map(f => el("article", {}, el("b", {}, f.pass), el("p", { className: "bad" }, f.symptom), el("p", {}, f.cause))));
    if (!findings.length) show(el("p", {}, "Nothing in the frame is suspect."));
  } catch (error) {
    show(el("p", { className: "bad" }, error.message));
  }
  $("#diagnose").disabled = false;
};
$("#findings h2 button").onclick = () => { $("#findings").hidden = true; };

tell("choice");
tell("change");
