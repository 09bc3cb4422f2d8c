// What all parts of the page share: the user's choices, requests, and making elements.

export const $ = selector => document.querySelector(selector);

// el makes an element. Children that are strings stay text, so no name can become markup.
export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const plainRange = { channels: "rgb", min: "0", max: "1", srgb: "" };

// choices is kept in the URL's fragment, so it outlasts a reload. Each value is a string.
export const choices = {
  after: "", name: "screen", mip: "0", layer: "0", stencil: "", ...plainRange,
  buffer: "", path: "", first: "0",
  ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))),
};

// state has the latest answers of frame.json and status.json.
export const state = { frame: null, status: null, paused: false };

const events = new EventTarget();

// The events are "choice", "frame" and "status" for those above, and "change" for one to the program's frame.
export const on = (names, listener) => names.split(" ").forEach(name => events.addEventListener(name, () => listener()));
export const tell = name => events.dispatchEvent(new Event(name));

export function choose(changes) {
  for (const [key, value] of Object.entries(changes)) choices[key] = String(value);
  history.replaceState(null, "", "#" + encode(choices));
  tell("choice");
}

export const resourceNamed = (name, isTexture) => state.frame?.resources?.find(r => r.name === name && (r.kind === "texture") === isTexture);

export const encode = parameters => new URLSearchParams(Object.entries(parameters).filter(([, value]) => value !== ""));

async function checked(request) {
  const response = await request;
  if (!response.ok) throw Object.assign(new Error((await response.text()).trim()), { status: response.status });
  return response;
}

export const get = (path, parameters = {}) => checked(fetch(`${path}?${encode(parameters)}`));
export const getJSON = async (path, parameters) => (await get(path, parameters)).json();
export const post = async (path, parameters = {}) => (await checked(fetch(path, { method: "POST", body: encode(parameters) }))).json();

export const sleep = milliseconds => new Promise(wake => setTimeout(wake, milliseconds));

// oneAtATime returns a function that starts work. Calls while that runs make it run once more.
export function oneAtATime(work) {
  let running = false, again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await work();
      }
    } finally {
      running = false;
    }
  };
}

// follow runs work over and over while the page is visible and live, and returns a function that runs it in any case.
export function follow(interval, work, failed) {
  let timer;
  const run = oneAtATime(async () => {
    clearTimeout(timer);
    let wait = interval, retries = false;
    try {
      await work();
    } catch (error) {
      failed(error);
      wait = Math.max(interval, 500);
      retries = (error.status ?? 503) === 503;
    }
    timer = setTimeout(() => requestAnimationFrame(() => (retries || !state.paused) && run()), wait);
  });
  on("change", run);
  return run;
}

// fillSelect gives a select its groups of names, unless it has them already, since that would close it.
export function fillSelect(select, groups, chosen) {
  const key = JSON.stringify(groups);
  if (select.dataset.key !== key) {
    select.dataset.key = key;
    select.replaceChildren(...Object.entries(groups).filter(([, names]) => names.length).map(([label, names]) =>
      el("optgroup", { label }, ...names.map(name => el("option", { value: name }, name)))));
  }
  select.value = chosen;
}

// setValue leaves alone a field that the user is typing in.
export function setValue(input, value) {
  if (input !== document.activeElement) input.value = value;
}

const problems = new Map();

// report shows an error over the picture, until the next call with the same key.
export function report(key, text) {
  problems.set(key, text);
  const all = [...new Set(problems.values())].filter(Boolean).join("\n\n");
  if ($("#errors").textContent !== all) $("#errors").textContent = all;
  $("#errors").hidden = !all;
}

// act makes a change to the program's frame, and shows a refusal for a while.
export async function act(path, parameters) {
  try {
    await post(path, parameters);
    report("refusal", "");
  } catch (error) {
    report("refusal", error.message);
    sleep(8000).then(() => problems.get("refusal") === error.message && report("refusal", ""));
  }
  tell("change");
}
