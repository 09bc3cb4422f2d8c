-- Edits the folder that the Go test has written, with the manual's set-up. An error makes Neovim exit with 1.
local function await(what, done)
  assert(vim.wait(60000, done, 5), 'timed out waiting for ' .. what)
end

local function same(got, want)
  assert(vim.deep_equal(got, want), ('got %s, want %s'):format(vim.inspect(got), vim.inspect(want)))
end

local function edit(file)
  vim.cmd.edit(file)
  await('the server to attach to ' .. file, function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, 'c') > 0, 'there is no ' .. pattern)
end

local function ask(method)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  return assert(client:request_sync('textDocument/' .. method, params, 60000, 0)).result
end

local function await_diagnostics(want)
  await('the diagnostics ' .. vim.inspect(want), function()
    return vim.deep_equal(want, vim.tbl_map(function(d)
      return vim.api.nvim_buf_get_text(d.bufnr, d.lnum, d.col, d.end_lnum, d.end_col, {})[1]
    end, vim.diagnostic.get()))
  end)
end

local function await_line(pattern)
  await(pattern, function() return vim.fn.search(pattern, 'cnw') > 0 end)
end

edit('shaders/solid.wesl')

-- A half-typed line, after characters of several bytes, gets its members.
go_to('return')
vim.cmd('normal! O/* ü😀 */ color += sun.t')
same(vim.tbl_map(function(item) return item.label end, ask('completion').items), { 'power', 'tint' })

-- A misspelt one is marked, and its fix is applied.
vim.cmd('normal! Anit;')
await_diagnostics({ 'tnit' })
go_to('tnit')
vim.lsp.buf.code_action({ apply = true })
await_line('color += sun.tint;')
await_diagnostics({})

go_to([[sun.\zstint]])
assert(ask('hover').contents.value:find('Light.Tint [3]float32', 1, true), 'hovering does not show the Go')

vim.lsp.inlay_hint.enable(true)
await('an inlay hint', function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 end)
same(vim.lsp.inlay_hint.get({ bufnr = 0 })[1].inlay_hint.label, ': vec3<f32>')

go_to([[@if(fog) \zscolor]])
await('inactive code', function() return ((vim.lsp.semantic_tokens.get_at_pos() or {})[1] or {}).type == 'comment' end)

vim.lsp.buf.format({ timeout_ms = 60000 })
await_line([[^    /\* ü😀]])

-- A rename reaches a file that is not open, inactive code and a directive.
go_to([[sun.\zstint]])
vim.lsp.buf.rename('hue')
await_line([[@if(fog) color \*= sun.hue;]])
await_line('//wgslgen:print sun.hue')
vim.lsp.buf.definition()
await('the definition', function() return vim.fn.expand('%:t') == 'light.wgsl' end)
same(vim.fn.getline('.'), '    hue: vec3f, // linear')

-- A frame file leads to its shader, and an unsaved change there is an error in it.
edit('shaders/main.frame.toml')
go_to([["\zsblur]])
vim.lsp.buf.definition()
await('the entry point', function() return vim.fn.expand('<cword>') == 'fs_blur' end)
vim.cmd('normal! ciwfs_sharpen')
await_diagnostics({ 'blur' })

local client = vim.lsp.get_clients()[1]
client:stop()
await('the server to stop', function() return #vim.lsp.get_clients() == 0 end)
print('all done')
