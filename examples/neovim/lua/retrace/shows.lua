-- Shows the file that the user has chosen in retrace's picker.
local api = vim.api
local entries = require('retrace.entries')
local http = require('retrace.http')
local server = require('retrace.server')

local RETRY_MS = 1000

local M = {}

local function buffer_for(request)
  for buffer, held in pairs(entries.held.documents) do
    if held.key == request.key and type(buffer) == 'number' and api.nvim_buf_is_valid(buffer) then
      return buffer
    end
  end
end

local function holds_text(window)
  return api.nvim_win_get_config(window).relative == '' and vim.bo[api.nvim_win_get_buf(window)].buftype == ''
end

--- A window that has the buffer already, in this tab page if there is one, or else one that is no plugin's or terminal's.
function M.show(request)
  local buffer = buffer_for(request)
  if not buffer or buffer == api.nvim_get_current_buf() then
    return
  end
  -- The next keys are not meant for the text that was being edited.
  api.nvim_feedkeys(api.nvim_replace_termcodes([[<C-\><C-N>]], true, false, true), 'n', false)
  vim.schedule(function()
    local here = vim.fn.bufwinid(buffer)
    local showing = here ~= -1 and here or vim.fn.win_findbuf(buffer)[1]
    local window = showing or vim.tbl_filter(holds_text, { api.nvim_get_current_win(), unpack(api.nvim_tabpage_list_wins(0)) })[1]
    if window then
      api.nvim_set_current_win(window)
    end
    if not showing then
      pcall(vim.cmd, (window and 'hide buffer ' or 'tab sbuffer ') .. buffer)
    end
  end)
end

--- Waits for requests for as long as `listener.is_wanted()`. It starts no server, so `retrace stop` holds.
function M.listen(listener)
  coroutine.wrap(function()
    local cursor
    while listener.is_wanted() do
      local query = http.query({ partition = 'app:nvim', only = 'shows', cursor = cursor })
      local ok, reply = pcall(http.request, server.socket, 'GET', '/v1/changes' .. query)
      for _, change in ipairs(ok and reply.items or {}) do
        listener.on_request(change.show)
      end
      if ok and cursor and not reply.items[1] then
        listener.on_quiet()
      end
      cursor = ok and reply.cursor or nil
      if not ok then
        http.pause(RETRY_MS)
      end
    end
  end)()
end

return M
