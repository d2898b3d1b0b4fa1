local M = {}

--- All that has been said, in full.
M.said = {}

--- Once, and on one line, because a longer message would wait for a key.
function M.warn(text)
  text = text:gsub('%c', ' ')
  if vim.tbl_contains(M.said, text) then
    return
  end
  table.insert(M.said, text)
  local line, more = 'retrace: ' .. text, '… :Retrace'
  if vim.fn.strdisplaywidth(line) > vim.v.echospace then
    line = vim.fn.matchstr(line, ([[^.*\%%<%dv]]):format(math.max(1, vim.v.echospace - #more))) .. more
  end
  vim.notify(line, vim.log.levels.WARN)
end

function M.counted(count, noun)
  return ('%d %s%s'):format(count, noun, count == 1 and '' or 's')
end

return M
