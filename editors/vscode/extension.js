const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');
const { serverCommand } = require('./command');

const documentSelector = [
  { scheme: 'file', language: 'wgsl' },
  { scheme: 'file', pattern: '**/{frame.toml,*.frame.toml}' },
];

let client;
let restarts = Promise.resolve();

function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand('wgslgen.restart', restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('wgslgen') && restart()),
  );
  return restart();
}

// restart waits for those before it, so that only one server ever runs.
function restart() {
  restarts = restarts.then(stop).then(start);
  return restarts;
}

async function start() {
  if (!vscode.workspace.isTrusted) {
    return;
  }
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const server = serverCommand(vscode.workspace.getConfiguration('wgslgen').get('command'), folders);
  client = new LanguageClient('wgslgen', server, { documentSelector });
  try {
    await client.start();
  } catch {
    const line = [server.command, ...server.args].join(' ');
    vscode.window.showErrorMessage(`"${line}" did not start. Install wgslgen, or set wgslgen.command.`);
  }
}

async function stop() {
  await client?.dispose().catch(() => {}); // a server that never started cannot be stopped
  client = undefined;
}

module.exports = { activate, deactivate: stop };
