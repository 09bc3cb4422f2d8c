const fs = require('node:fs');
const path = require('node:path');

// serverCommand returns how to start the language server, given the setting and the workspace's folders.
// A module's own tool comes before the one on the PATH, since it is the version that generates the module's code.
function serverCommand(setting, folders) {
  if (setting.length > 0) {
    return { command: setting[0], args: setting.slice(1), options: { cwd: folders[0] } };
  }
  const withTool = folders.find(hasTool);
  if (withTool) {
    return { command: 'go', args: ['tool', 'wgslgen', 'lsp'], options: { cwd: withTool } };
  }
  return { command: 'wgslgen', args: ['lsp'], options: { cwd: folders[0] } };
}

function hasTool(folder) {
  const goMod = path.join(folder, 'go.mod');
  return fs.existsSync(goMod) && /^\s*(tool\s+)?\S+\/cmd\/wgslgen\s*(\/\/.*)?$/m.test(fs.readFileSync(goMod, 'utf8'));
}

module.exports = { serverCommand };
