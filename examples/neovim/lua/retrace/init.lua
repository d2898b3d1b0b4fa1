-- Keeps Neovim's place and unsaved text in retrace. See :help retrace.
-- A start loads only this file and retrace.buffers before its first screen.
local api = vim.api

local M = {}

--- Set by `setup`: its options, and how many files Neovim was given, which a session may replace.
M.options, M.file_count = nil, 0

local function on(events, group, callback)
  api.nvim_create_autocmd(events, { group = group, callback = callback })
end

--- `options.command` is the `retrace` program, if that is not on the PATH.
function M.setup(options)
  if M.options then
    return
  end
  M.options = vim.tbl_extend('force', { command = 'retrace' }, options or {})
  M.file_count = vim.fn.argc(-1)
  local group = api.nvim_create_augroup('retrace', {})
  on({ 'BufReadPost', 'BufNewFile', 'BufWritePost' }, group, function(event)
    require('retrace.buffers').note_version(event.buf)
  end)
  on('SwapExists', group, function(event)
    require('retrace.swap').answer(vim.fn.fnamemodify(event.file, ':p'))
  end)
  on('SessionLoadPost', group, function()
    require('retrace.keeper').note_session()
  end)
  api.nvim_create_user_command('Retrace', function(call)
    require('retrace.command').run(call.args)
  end, {
    nargs = '?',
    complete = function(typed)
      return require('retrace.command').complete(typed)
    end,
    desc = 'Show what retrace keeps, take back what waits, or stop keeping',
  })

  local function start()
    -- Keys that were typed ahead come first, and must not pass for the arguments' doing.
    local was_blank, directory = require('retrace.buffers').is_blank(), vim.fn.getcwd()
    vim.schedule(function()
      require('retrace.keeper').start(group, was_blank, directory)
    end)
  end
  if vim.v.vim_did_enter == 1 then
    start()
  else
    on('VimEnter', group, start)
  end
end

return M
