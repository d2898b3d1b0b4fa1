-- A Neovim that dies leaves swap files, and the next one asks about each as it opens its file. After a reboot nobody
-- is there to answer, so the answer is "edit" where retrace is about to bring the text back, or there is none to lose.
local uv = vim.uv or vim.loop

local M = {}

--- A killed process keeps its pid until its parent collects it, and Neovim takes that for running.
local function is_running(pid)
  local is_uncollected = vim.fn.system('ps -o stat= -p ' .. pid):find('^%s*Z')
  return not is_uncollected and uv.kill(pid, 0) == 0
end

--- A pid from before the last boot says nothing.
local function is_in_use(swap, pid)
  local stat = uv.fs_stat(swap)
  return stat and pid and pid > 0 and stat.mtime.sec > os.time() - uv.uptime() and is_running(pid)
end

function M.answer(path)
  local swap = vim.fn.swapinfo(vim.v.swapname)
  local is_stale = not is_in_use(vim.v.swapname, swap.pid)
  -- A hidden buffer is read only when it is shown, long after the rest has come back.
  if is_stale and swap.dirty == 0 and swap.host == vim.fn.hostname() then
    vim.v.swapchoice = 'e'
    return
  end
  -- If two panes had one file open, the user has answered already. Otherwise a live editor is worth the question.
  local found = require('retrace.keeper').foresee()
  for _, document in ipairs(found and found.documents or {}) do
    if document.path == path and (found.is_own or is_stale and document.draft) then
      vim.v.swapchoice = 'e'
    end
  end
end

return M
