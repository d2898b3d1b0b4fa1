-- :checkhealth retrace
local LONGEST_WAIT_MS = 5000

-- These were renamed in Neovim 0.10, and in 0.7 they are in a module of their own.
local health = vim.health or require('health')
local function say(level, ...)
  (health[level] or health['report_' .. level])(...)
end

local function check_server()
  local server, ok, reply = require('retrace.server'), nil, nil
  coroutine.wrap(function()
    server.doubt()
    ok, reply = pcall(server.call, 'GET', '/v1/health')
  end)()
  vim.wait(LONGEST_WAIT_MS, function()
    return ok ~= nil
  end, 10)
  if ok then
    say('ok', ('retrace %s answers on %s'):format(reply.version, server.socket))
  else
    local cause = reply and (reply.detail or reply) or 'no answer within 5 s'
    say('error', 'The server cannot be reached: ' .. cause, { 'Run "retrace doctor", or give setup() the `command`.' })
  end
end

local M = {}

function M.check()
  say('start', 'retrace')
  if not require('retrace').options then
    return say('error', 'The plugin is not set up.', { "Call require('retrace').setup()." })
  end
  check_server()
  local state = require('retrace.keeper').state
  say(state.workspace and not state.is_stopped and 'ok' or 'warn', require('retrace.command').summary())
  if vim.env.HERDR_PANE_ID and state.workspace and not state.pane then
    local advice = 'Neovim may be behind tmux or the like. Its place is then kept by directory alone.'
    say('warn', 'HERDR_PANE_ID is set, but retrace does not find this Neovim in that pane.', { advice })
  end
  for _, manager in ipairs({ 'persistence', 'auto-session' }) do
    if package.loaded[manager] then
      say('info', manager .. ' is loaded. Its sessions are not restored a second time: see :help retrace-sessions')
    end
  end
end

return M
