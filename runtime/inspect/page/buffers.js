// The chosen buffer, as a table or as a control for each member, and the edits that are held.

import { $, act, choices, choose, el, fillSelect, follow, getJSON, on, oneAtATime, resourceNamed, setValue, state } from "./common.js";

const pageSize = 50;
const join = (path, more) => !path || !more || more.startsWith("[") ? path + more : `${path}.${more}`;
const link = (text, path) => el("button", { className: "plain", onclick: () => choose({ path, first: 0 }) }, text);

export function showBuffer(name) {
  if (name !== choices.buffer) choose({ buffer: name, path: "", first: 0 });
}

// The elements are made once for a layout, and then only their values change, so that none loses the focus.
let layout = "", update = () => {};

const wanted = () => ({ name: choices.buffer, after: choices.after, path: choices.path, first: choices.first, count: pageSize });

const refresh = follow(250, async () => {
  const buffer = resourceNamed(choices.buffer, false), query = wanted();
  if (!buffer) return;
  const contents = await getJSON("buffer.json", query);
  const key = JSON.stringify([buffer, query.path, contents.columns, contents.first, contents.length, contents.bytes]);
  if (key !== layout) {
    layout = key;
    showCrumbs(query, contents);
    update = contents.length === undefined ? newMembers(buffer, query.path, contents) : newTable(query.path, contents);
  }
  update(contents);
}, error => {
  if ((error.status ?? 503) === 503) return;
  layout = "";
  showCrumbs(wanted());
  $("#contents").replaceChildren(el("p", { className: "faint" }, error.message));
});

let asked = "";
on("choice frame", () => {
  const named = kind => state.frame?.resources?.filter(r => r.kind === kind).map(r => r.name) ?? [];
  const groups = { "Uniform buffers": named("uniform"), "Other buffers": named("buffer"), "Dynamic values, of the first draw": named("value") };
  const all = Object.values(groups).flat();
  $("#buffers").hidden = !all.length;
  if (all.length && !choices.buffer) return showBuffer(all[0]);
  fillSelect($("#buffer"), groups, choices.buffer);
  const now = JSON.stringify([wanted(), all.includes(choices.buffer)]);
  if (now !== asked) refresh();
  asked = now;
  if (!all.includes(choices.buffer)) {
    layout = "";
    $("#crumbs").replaceChildren();
    $("#contents").replaceChildren(el("p", { className: "faint" }, `No pass that runs uses "${choices.buffer}".`));
  }
});
$("#buffer").onchange = event => showBuffer(event.target.value);

function showCrumbs({ name, path }, contents) {
  const steps = [...path.matchAll(/\[\d+]|[^.[]+/g)].map(match => link(match[0], path.slice(0, match.index + match[0].length)));
  const facts = contents ? contents.type + (path ? "" : `, ${contents.bytes} bytes`) : "";
  $("#crumbs").replaceChildren(...(path ? [link(name, ""), ...steps] : []), el("span", { className: "faint" }, facts));
}

function newTable(path, { columns, rows, first, length }) {
  const turnTo = row => choose({ first: Math.max(0, Math.min(Math.floor(row) || 0, length - 1)) });
  const cells = rows.map((row, i) => row.map((numbers, c) =>
    numbers?.map(() => el("td")) ?? [el("td", {}, link("open", join(`${path}[${first + i}]`, columns[c].path)))]));
  cells.flat().forEach(([cell]) => cell.classList.add("starts"));
  $("#contents").replaceChildren(
    el("div", { className: "pager" },
      el("button", { disabled: first === 0, ariaLabel: "Earlier rows", onclick: () => turnTo(first - pageSize) }, "‹"),
      el("input", { type: "number", value: first, ariaLabel: "First row", onchange: event => turnTo(event.target.value) }),
      el("button", { disabled: first + pageSize >= length, ariaLabel: "Later rows", onclick: () => turnTo(first + pageSize) }, "›"),
      el("span", { className: "faint" }, `of ${length}`)),
    el("div", { className: "scrolls" }, el("table", {},
      el("thead", {}, el("tr", {}, el("th"), ...columns.map((c, i) =>
        el("th", { className: "starts", colSpan: cells[0]?.[i].length ?? 1 }, c.path, el("small", {}, c.type))))),
      el("tbody", {}, ...cells.map((row, i) => el("tr", {}, el("td", {}, link(first + i, `${path}[${first + i}]`)), ...row.flat()))))));
  return contents => contents.rows.forEach((row, i) => row.forEach((numbers, c) => numbers?.forEach((value, n) => {
    const cell = cells[i][c][n];
    cell.textContent = Number.isInteger(value) || typeof value === "string" ? value : Number(value.toPrecision(4));
    cell.title = value;
    cell.classList.toggle("nan", typeof value === "string");
  })));
}

function newMembers(buffer, path, { columns, rows: [row] }) {
  const members = columns.map((column, i) => newMember(buffer, join(path, column.path), column, row[i]));
  $("#contents").replaceChildren(...members.map(member => member.element));
  showEdits();
  return contents => members.forEach((member, i) => member.show(contents.rows[0][i]));
}

function newMember(buffer, path, column, numbers) {
  const type = el("span", { className: "faint" }, column.type);
  if (!numbers) return { element: el("div", { className: "member" }, link(column.path, path), type), show() {} };
  const inputs = numbers.map(() => el("input", { ariaLabel: column.path || buffer.name, readOnly: buffer.kind !== "uniform" }));
  let sending = false;
  const send = oneAtATime(async () => {
    sending = true;
    await act("edit", { name: buffer.name, path, value: inputs.map(input => input.value).join(",") });
    sending = false;
  });
  if (buffer.kind === "uniform") inputs.forEach(input => makeEditable(input, column.type, send));
  const grid = el("div", { className: "numbers" }, ...inputs);
  grid.style.gridTemplateRows = `repeat(${column.type.match(/^mat\dx(\d)/)?.[1] ?? 1}, auto)`;
  const release = el("button", { className: "plain release", onclick: () => act("release", { name: buffer.name, path }) }, "release");
  const element = el("div", { className: "member" }, el("span", {}, column.path || buffer.name), release, type, grid);
  Object.assign(element.dataset, { name: buffer.name, path });
  const show = values => inputs.forEach((input, i) => {
    if (!sending && !input.dataset.dragged) setValue(input, values[i]);
    input.title = values[i];
    input.classList.toggle("nan", typeof values[i] === "string");
  });
  return { element, show };
}

// makeEditable lets the user type a number, or drag it sideways by steps that suit its size.
function makeEditable(input, type, changed) {
  const isWhole = /[iu]32/.test(type), least = type.includes("u32") ? 0 : -Infinity;
  input.onchange = changed;
  input.onkeydown = event => event.key === "Enter" && input.blur();
  input.onpointerdown = down => {
    if (input === document.activeElement || down.button !== 0) return;
    down.preventDefault();
    input.setPointerCapture(down.pointerId);
    const from = Number(input.value) || 0, step = isWhole ? 0.2 : 10 ** (Math.floor(Math.log10(Math.abs(from) || 1)) - 2) * 2;
    input.onpointermove = move => {
      if (!input.dataset.dragged && Math.abs(move.clientX - down.clientX) < 3) return;
      const value = Math.max(least, from + (move.clientX - down.clientX) * step);
      input.dataset.dragged = "true";
      input.value = isWhole ? Math.round(value) : Number(value.toFixed(Math.min(20, Math.max(0, -Math.floor(Math.log10(step))))));
      changed();
    };
    input.onlostpointercapture = () => {
      if (!input.dataset.dragged) {
        input.focus();
        input.select();
      }
      input.onpointermove = null;
      delete input.dataset.dragged;
    };
  };
}

function showEdits() {
  const edits = state.status?.edits ?? [], code = edits.map(edit => edit.go).join("\n");
  $("#edits").hidden = !edits.length;
  if ($("#edits pre").textContent !== code) $("#edits pre").textContent = code;
  for (const member of document.querySelectorAll(".member")) {
    member.classList.toggle("held", edits.some(edit => edit.name === member.dataset.name && edit.path === member.dataset.path));
  }
}
on("status", showEdits);

$("#release").onclick = () => act("release");
$("#copy").onclick = () => {
  getSelection().selectAllChildren($("#edits pre")); // for where a page may not use the clipboard
  navigator.clipboard?.writeText($("#edits pre").textContent + "\n").catch(() => {});
};
