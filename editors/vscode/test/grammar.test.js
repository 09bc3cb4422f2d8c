const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const oniguruma = require('vscode-oniguruma');
const textmate = require('vscode-textmate');
const [{ scopeName, path: grammarFile }] = require('../package.json').contributes.grammars;

// The libraries are those that VS Code highlights with.
const wasm = fs.readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm'));
const loading = new textmate.Registry({
  onigLib: oniguruma.loadWASM(wasm).then(() => oniguruma),
  loadGrammar: async () => require(path.join('..', grammarFile)),
}).loadGrammar(scopeName);

// highlight returns each token with its innermost scope, and whether the text ends outside every comment and import.
async function highlight(text) {
  const grammar = await loading;
  const tokens = [];
  let state = textmate.INITIAL;
  for (const line of text.split('\n')) {
    const result = grammar.tokenizeLine(line, state);
    tokens.push(...result.tokens.map((t) => [line.slice(t.startIndex, t.endIndex), t.scopes.at(-1)]));
    state = result.ruleStack;
  }
  return { tokens, closed: state.depth === 1 };
}

const cases = {
  'fn größe(a: vec3f) -> Light { return mix(a.array, MAX_2); }': {
    fn: 'storage.type', größe: 'entity.name.function', a: 'variable.other', vec3f: 'support.type', Light: 'entity.name.type',
    return: 'keyword.control', mix: 'entity.name.function', array: 'variable.other.member', MAX_2: 'variable.other.constant',
  },
  '@group(0) var<storage, read_write> texture_size: texture_depth_2d_array;': {
    '@group': 'storage.modifier.attribute', var: 'storage.type', storage: 'storage.modifier', read_write: 'storage.modifier',
    texture_size: 'variable.other', texture_depth_2d_array: 'support.type',
  },
  'struct s { iffy: mat4x4h, private: ptr<function, bool> }': {
    s: 'entity.name.type', iffy: 'variable.other', mat4x4h: 'support.type', private: 'variable.other', function: 'storage.modifier',
  },
  'x1 = 1u + 1.5e-3f + .5 + 2. + 0x1.8p+1h + 0xFFu + true;': {
    x1: 'variable.other', '1u': 'constant.numeric.decimal', '1.5e-3f': 'constant.numeric.decimal', '.5': 'constant.numeric.decimal',
    '2.': 'constant.numeric.decimal', '0x1.8p+1h': 'constant.numeric.hex', '0xFFu': 'constant.numeric.hex', true: 'constant.language',
  },
  '/* a /* b */\nfn */ let x =/*c*/1; // if': {
    'fn ': 'comment.block', let: 'storage.type', c: 'comment.block', '// if': 'comment.line.double-slash',
  },
  '//wgslgen:pipeline solid depth-test=less vertex="my mesh.wgsl:vs"\n// wgslgen:name\nconst': {
    '//wgslgen:pipeline': 'keyword.control.directive', 'depth-test': 'entity.other.attribute-name',
    '"my mesh.wgsl:vs"': 'string.quoted.double', '// wgslgen:name': 'comment.line.double-slash', const: 'storage.type',
  },
  'import package::light::{\nsun as glow};\n@if(fine) public const a = noise::perlin();': {
    import: 'keyword.control.import', light: 'entity.name.namespace', as: 'keyword.control.import', '@if': 'keyword.control.conditional',
    public: 'storage.modifier', noise: 'entity.name.namespace', perlin: 'entity.name.function',
  },
  'import half::typed\nfn f() {}': { fn: 'storage.type', f: 'entity.name.function' },
};

for (const [text, scopes] of Object.entries(cases)) {
  test(JSON.stringify(text), async () => {
    const { tokens, closed } = await highlight(text);
    for (const [word, scope] of Object.entries(scopes)) {
      assert.equal(new Map(tokens).get(word), `${scope}.wgsl`, word);
    }
    assert.ok(closed);
  });
}

test('no example shader leaves a comment or an import open', async () => {
  const examples = path.join(__dirname, '../../../examples');
  const shaders = fs.readdirSync(examples, { recursive: true }).filter((name) => /\.w[ge]sl$/.test(name));
  assert.notEqual(shaders.length, 0);
  for (const name of shaders) {
    assert.ok((await highlight(fs.readFileSync(path.join(examples, name), 'utf8'))).closed, name);
  }
});
