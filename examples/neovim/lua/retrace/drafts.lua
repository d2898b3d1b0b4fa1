-- Turns a buffer's text into JSON a slice at a time, so that no key waits for a large one.
local api = vim.api
local buffers = require('retrace.buffers')
local http = require('retrace.http')

local SLICE_BYTES = 64 * 1024

local M = {}

M.LARGEST = 10 * 1024 * 1024

--- The pieces of one JSON string. Nothing if the buffer changes meanwhile, or `is_wanted` says no.
function M.encode(buffer, is_wanted)
  local tick, count = api.nvim_buf_get_changedtick(buffer), api.nvim_buf_line_count(buffer)
  local step = math.ceil(SLICE_BYTES * count / math.max(1, buffers.size_of(buffer)))
  local pieces = { '"' }
  for from = 0, count - 1, step do
    if from > 0 then
      http.pause(1)
      if not (is_wanted() and api.nvim_buf_is_loaded(buffer) and api.nvim_buf_get_changedtick(buffer) == tick) then
        return nil
      end
    end
    local text = table.concat(api.nvim_buf_get_lines(buffer, from, from + step, false), '\n')
    table.insert(pieces, (from > 0 and '\\n' or '') .. vim.json.encode(text):sub(2, -2))
  end
  table.insert(pieces, '"')
  return pieces
end

return M
