-- Lets a test type into a headless Neovim, and look at it, with one line of JSON each.
local api = vim.api

local function name_of(buffer)
  return vim.fn.fnamemodify(api.nvim_buf_get_name(buffer), ':t')
end

local function describe(buffer)
  return name_of(buffer) .. ': ' .. table.concat(api.nvim_buf_get_lines(buffer, 0, 100, false), '\n')
end

local function place()
  local listed = vim.tbl_map(function(info)
    return name_of(info.bufnr)
  end, vim.fn.getbufinfo({ buflisted = 1 }))
  table.sort(listed)
  local tabs = vim.tbl_map(function(tab)
    local number = api.nvim_tabpage_get_number(tab)
    local windows = vim.tbl_map(function(window)
      local info = vim.fn.getwininfo(window)[1]
      local size = { width = info.width, height = info.height, topline = info.topline }
      local where = { name = name_of(info.bufnr), cursor = api.nvim_win_get_cursor(window), cwd = vim.fn.getcwd(window, number) }
      return vim.tbl_extend('error', size, where)
    end, api.nvim_tabpage_list_wins(tab))
    return { windows = windows, current = vim.fn.tabpagewinnr(number) }
  end, api.nvim_list_tabpages())
  return { tabs = tabs, current = vim.fn.tabpagenr(), listed = listed }
end

local function look(command)
  local printed = command and vim.fn.execute(command)
  return {
    printed = printed,
    place = place(),
    said = require('retrace.message').said,
    mark = vim.g.mark,
    tabs = vim.tbl_map(function(tab)
      return vim.tbl_map(function(window)
        return describe(api.nvim_win_get_buf(window))
      end, api.nvim_tabpage_list_wins(tab))
    end, api.nvim_list_tabpages()),
    unsaved = vim.tbl_map(function(info)
      return describe(info.bufnr)
    end, vim.fn.getbufinfo({ bufmodified = 1 })),
    current = vim.fn.tabpagenr(),
    split = vim.fn.winlayout()[1],
    messages = vim.trim(vim.fn.execute('messages')),
  }
end

local unfinished = ''
vim.fn.stdioopen({
  on_stdin = function(channel, lines)
    lines[1] = unfinished .. lines[1]
    unfinished = table.remove(lines)
    for _, line in ipairs(lines) do
      local request = vim.json.decode(line)
      if request.keys then
        api.nvim_input(request.keys)
      else
        vim.fn.chansend(channel, vim.json.encode(look(request.command)) .. '\n')
      end
    end
  end,
})
