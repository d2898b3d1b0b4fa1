-- A Neovim that dies with unsaved text leaves a swap file, and the next one asks about it as it starts.
-- After a reboot nobody is there to answer, so where retrace is about to bring the text back, the answer is "edit".
local uv = vim.uv or vim.loop

local M = {}

--- A pid from before the last boot says nothing.
local function is_in_use(swap)
  local stat, pid = uv.fs_stat(swap), vim.fn.swapinfo(swap).pid
  return stat and pid and pid > 0 and stat.mtime.sec > os.time() - uv.uptime() and uv.kill(pid, 0) == 0
end

function M.answer(path)
  -- If two panes had one file open, the user has answered already. Otherwise a live editor is worth the question.
  local is_stale, found = not is_in_use(vim.v.swapname), require('retrace.keeper').foresee()
  for _, document in ipairs(found and found.documents or {}) do
    if document.path == path and (found.is_own or is_stale and document.draft) then
      vim.v.swapchoice = 'e'
    end
  end
end

return M
