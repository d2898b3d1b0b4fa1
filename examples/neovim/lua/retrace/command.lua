-- :Retrace
local entries = require('retrace.entries')
local keeper = require('retrace.keeper')
local message = require('retrace.message')

local M = {}

--- What is kept of this Neovim, in a sentence or two.
function M.summary()
  local state = keeper.state
  if state.is_stopped then
    return 'Nothing more is kept, since :Retrace stop.'
  elseif not state.workspace then
    return 'Not saving: ' .. (state.failure or 'the server has not answered yet') .. '.'
  end
  local function count(kind, noun, is_counted)
    return message.counted(#vim.tbl_filter(function(entry)
      return entries.owner_of(entry) == entries.owner and is_counted(entry)
    end, state.workspace[kind]), noun)
  end
  return ('Keeping %s, %s and %s for %s, %s.'):format(
    count('tabs', 'tab page', function(tab)
      return tab.state == 'open'
    end),
    count('documents', 'file', function(document)
      return document.path
    end),
    count('documents', 'draft', function(document)
      return document.draftHash
    end),
    vim.fn.fnamemodify(state.directory, ':~'),
    state.pane and 'in the pane ' .. state.pane.id or 'in no herdr pane'
  )
end

local commands = {}

function commands.status()
  vim.api.nvim_echo({ { table.concat(vim.list_extend({ M.summary() }, message.said), '\n') } }, false, {})
end

function commands.restore()
  keeper.take('all')
end

function commands.stop()
  keeper.state.is_stopped = true
  commands.status()
end

function M.complete(typed)
  return vim.tbl_filter(function(name)
    return vim.startswith(name, typed)
  end, { 'restore', 'status', 'stop' })
end

function M.run(name)
  local command = commands[name == '' and 'status' or name]
  if command then
    return command()
  end
  vim.notify(('retrace: there is no "%s", only %s'):format(name, table.concat(M.complete(''), ', ')), vim.log.levels.ERROR)
end

return M
