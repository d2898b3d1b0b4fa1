-- A Neovim that dies with unsaved text leaves a swap file, and the next one asks about it before its first screen.
-- After a reboot nobody is there to answer, so where retrace is about to bring the text back, the answer is "edit".
local uv = vim.uv or vim.loop

local LONGEST_WAIT_MS = 3000

local M = {}

--- A pid from before the last boot says nothing.
local function is_in_use(swap)
  local stat, pid = uv.fs_stat(swap), vim.fn.swapinfo(swap).pid
  return stat and pid and pid > 0 and stat.mtime.sec > os.time() - uv.uptime() and uv.kill(pid, 0) == 0
end

function M.answer(path)
  if vim.v.vim_did_enter == 1 then
    return
  end
  -- If two panes had one file open, the user has answered already. Otherwise a live editor is worth the question.
  local is_stale, is_done, comes_back = not is_in_use(vim.v.swapname), false, false
  coroutine.wrap(function()
    local ok, found = pcall(require('retrace.keeper').foresee)
    for _, document in ipairs(ok and found.documents or {}) do
      comes_back = comes_back or document.path == path and (found.is_own or is_stale and document.draft)
    end
    is_done = true
  end)()
  vim.wait(LONGEST_WAIT_MS, function()
    return is_done
  end, 5)
  if comes_back then
    vim.v.swapchoice = 'e'
  end
end

return M
