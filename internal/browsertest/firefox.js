// Gives a page in Firefox what chromedp gives it in Chromium. The page drives its own
// browser, through WebDriver BiDi, and sends its console to the server.

function report(line) {
  const request = new XMLHttpRequest(); // synchronous, so that lines keep their order and outlive a hang
  request.open("POST", "console", false);
  request.send(line);
}
console.log = console.warn = console.error = console.debug = (...words) => report(words.join(" "));
onerror = onunhandledrejection = error => report(`${exitMark}1, as the page failed: ${error.reason ?? error}`);

const session = (async () => {
  const socket = new WebSocket(await (await fetch("bidi")).text() + "/session"), answers = [];
  await new Promise((resolve, reject) => { socket.onopen = resolve; socket.onerror = reject; });
  socket.onmessage = ({ data }) => {
    const { id, result, error, message } = JSON.parse(data);
    if (error) answers[id].reject(new Error(message));
    else answers[id]?.resolve(result);
  };
  const call = (method, params) => new Promise((resolve, reject) => {
    socket.send(JSON.stringify({ id: answers.push({ resolve, reject }) - 1, method, params }));
  });
  await call("session.new", { capabilities: {} });
  const { context } = (await call("browsingContext.getTree", {})).contexts.find(({ url }) => url === location.href);
  return (method, params) => call("browsingContext." + method, { context, ...params });
})();

async function browsertestScreenshot() {
  return (await (await session)("captureScreenshot")).data;
}

async function browsertestViewport({ Width: width, Height: height, Scale: devicePixelRatio }) {
  await (await session)("setViewport", { viewport: { width, height }, devicePixelRatio });
}

async function browsertestThreadTime() {
  throw new Error("only Chromium tells a thread's CPU time");
}
