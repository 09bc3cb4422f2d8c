const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');
const { serverCommand } = require('../command');

function workspace(t, goMod) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'wgslgen-'));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  fs.writeFileSync(path.join(folder, 'go.mod'), goMod);
  return folder;
}

const tool = 'github.com/wgslgen/wgslgen/cmd/wgslgen';

test("the setting comes first, then a module's tool, then the PATH", (t) => {
  const plain = workspace(t, `module m\n// tool ${tool}\nrequire github.com/wgslgen/wgslgen v0.0.0\n`);
  for (const goMod of [`module m\ntool ${tool}\n`, `module m\r\ntool (\r\n\t${tool}\r\n)\r\n`]) {
    const cwd = workspace(t, goMod);
    assert.deepEqual(serverCommand([], [plain, cwd]), { command: 'go', args: ['tool', 'wgslgen', 'lsp'], options: { cwd } });
    assert.deepEqual(serverCommand(['my tool', 'lsp'], [cwd]), { command: 'my tool', args: ['lsp'], options: { cwd } });
  }
  assert.deepEqual(serverCommand([], [plain]), { command: 'wgslgen', args: ['lsp'], options: { cwd: plain } });
  assert.equal(serverCommand([], []).command, 'wgslgen');
});
