-- Puts what has been taken over on screen, and says in one message what could not come back as it was.
local api = vim.api
local buffers = require('retrace.buffers')
local entries = require('retrace.entries')
local layout = require('retrace.layout')
local message = require('retrace.message')

local M = {}

--- What went wrong, by kind, each file once.
local function new_faults()
  local faults = { drafts = {}, gone = {}, changed = {}, windows = 0, said = {} }
  function faults.note(kind, path)
    if not faults.said[path] then
      table.insert(faults[kind], vim.fn.fnamemodify(path, ':~:.'))
    end
    faults.said[path] = true
  end
  return faults
end

local function report(faults, found)
  local parts = faults.drafts
  local function say(is_so, text)
    parts[#parts + 1] = is_so and text or nil
  end
  say(faults.gone[1], 'gone: ' .. table.concat(faults.gone, ', '))
  say(faults.changed[1], 'changed since: ' .. table.concat(faults.changed, ', '))
  say(faults.windows > 0, 'no room for ' .. message.counted(faults.windows, 'window'))
  say(faults.is_older, 'an older plugin kept no cursors or sizes')
  say(faults.failure, 'not all came back: ' .. tostring(faults.failure):gsub('^.*(E%d+:)', '%1'))
  say(found.wait > 0, (':Retrace restore takes %s of another pane'):format(message.counted(found.wait, 'draft')))
  if parts[1] then
    message.warn(table.concat(parts, '; '))
  end
end

--- Holds an entry by its buffer. If that has one already, the entry is held by no buffer, and so removed.
local function hold(document, buffer)
  local held = entries.held.documents
  if buffer and held[buffer] and document.draft and not held[buffer].stored_tick then
    held[held[buffer].key], held[buffer] = held[buffer], nil
  end
  held[buffer and not held[buffer] and buffer or document.key] = { key = document.key }
end

--- Returns each draft's buffer by its key.
local function open_drafts(documents, faults)
  local by_key = {}
  for _, document in ipairs(documents) do
    if document.draft then
      local buffer = buffers.open_draft(document.draft, document.path, document.data.version)
      by_key[document.key] = buffer
      hold(document, buffer)
      if document.path and not buffers.path_of(buffer) then
        local name, fate = vim.fn.fnamemodify(document.path, ':t'), buffers.version_on_disk(document.path)
        faults.said[document.path] = true
        local text = '%s has %s, so its draft is in buffer %d'
        table.insert(faults.drafts, text:format(name, fate == 'absent' and 'gone' or 'changed', buffer))
      end
    end
  end
  return by_key
end

--- Returns the set of buffers.
local function list_buffers(tabs, faults)
  local listed = {}
  for _, tab in ipairs(tabs) do
    for _, each in ipairs(tab.data.buffers or {}) do
      if buffers.version_on_disk(each.path) ~= 'absent' then
        listed[buffers.add(each.path, each.line)] = true
      else
        faults.note('gone', each.path)
      end
    end
  end
  return listed
end

--- The tab's tree with a `buffer` in each leaf, and without the windows whose files have gone.
local function tree_of(tab, drafts, faults)
  local panes = entries.by_key(tab.panes)
  return layout.map(tab.data.layout, function(leaf)
    local data = panes[leaf.pane] and panes[leaf.pane].data or {}
    local buffer, version = drafts[data.document], data.path and buffers.version_on_disk(data.path)
    if not buffer and version == 'absent' and data.version and data.version ~= version then
      return faults.note('gone', data.path)
    elseif not buffer and data.version and data.version ~= version then
      faults.note('changed', data.path)
    end
    buffer = buffer or data.path and buffers.add(data.path)
    return buffer and vim.tbl_extend('force', leaf, data, { buffer = buffer })
  end)
end

local function leaves_of(tree)
  local leaves = {}
  layout.map(tree, function(leaf)
    table.insert(leaves, leaf)
  end)
  return leaves
end

local function change_directory(command, directory, faults)
  if directory and not pcall(vim.cmd, command .. ' ' .. vim.fn.fnameescape(directory)) then
    faults.note('gone', directory)
  end
end

local function fill_page(page, faults)
  api.nvim_set_current_tabpage(page.handle)
  local tree = layout.build(page.tree)
  local leaves = leaves_of(tree)
  faults.windows = faults.windows + #leaves_of(page.tree) - #leaves
  change_directory('tcd', page.data.cwd, faults)
  local current = leaves[1].window
  for _, leaf in ipairs(leaves) do
    current = leaf.current and leaf.window or current
    if leaf.cwd then
      api.nvim_set_current_win(leaf.window)
      change_directory('lcd', leaf.cwd, faults)
    end
  end
  api.nvim_set_current_win(current)
  if page.data.neovim then
    layout.fit(tree)
  end
end

--- Closes the tab pages that were there before, and the buffers that only they had. Unsaved text stays.
local function close_earlier(tabs, kept_buffers)
  for _, tab in ipairs(tabs) do
    vim.cmd('tabclose! ' .. api.nvim_tabpage_get_number(tab))
  end
  for _, buffer in ipairs(api.nvim_list_bufs()) do
    if not kept_buffers[buffer] and vim.fn.buflisted(buffer) == 1 and vim.bo[buffer].buftype == '' then
      pcall(api.nvim_buf_delete, buffer, {})
    end
  end
end

local function open_tabs(found, drafts, manner, faults)
  local earlier, window, pages = api.nvim_list_tabpages(), api.nvim_get_current_win(), {}
  local about = found.tabs[1] and found.tabs[#found.tabs].data.neovim or {}
  if manner.replaces and about.cwd and about.cwd ~= vim.fn.getcwd() then
    change_directory('cd', about.cwd, faults)
  end
  local kept_buffers = list_buffers(found.tabs, faults)
  for _, tab in ipairs(found.tabs) do
    local tree = tree_of(tab, drafts, faults)
    faults.is_older = faults.is_older or not tab.data.neovim
    if tree then
      -- All the tab pages come first, because the line that lists them takes a row from each.
      vim.cmd('$tab sbuffer ' .. leaves_of(tree)[1].buffer)
      table.insert(pages, { handle = api.nvim_get_current_tabpage(), tree = tree, data = tab.data })
      entries.held.tabs[api.nvim_get_current_tabpage()] = { key = tab.key }
      for _, leaf in ipairs(leaves_of(tree)) do
        kept_buffers[leaf.buffer] = true
      end
    else
      entries.held.tabs[tab.key] = { key = tab.key }
    end
  end
  if manner.replaces and pages[1] then
    close_earlier(earlier, kept_buffers)
  end
  local current = pages[1]
  for _, page in ipairs(pages) do
    fill_page(page, faults)
    current = page.data.current and page or current
  end
  if current and (manner.replaces or manner.goes_there) then
    api.nvim_set_current_tabpage(current.handle)
  else
    api.nvim_set_current_win(window)
  end
end

--- `manner.replaces` what is on screen, `manner.goes_there` all the same, or `manner.only_drafts` come back.
function M.show(found, manner)
  local faults, switchbuf = new_faults(), vim.o.switchbuf
  vim.o.switchbuf = ''
  local ok, failure = buffers.without_swap_question(function()
    local drafts = open_drafts(found.documents, faults)
    if not manner.only_drafts then
      return open_tabs(found, drafts, manner, faults)
    end
    for _, tab in ipairs(found.tabs) do
      entries.held.tabs[tab.key] = { key = tab.key }
    end
  end)
  vim.o.switchbuf, faults.failure = switchbuf, not ok and failure or nil
  for _, document in ipairs(found.documents) do
    if not document.draftHash then
      local is_open = document.path and vim.fn.bufexists(document.path) == 1
      hold(document, is_open and vim.fn.bufadd(document.path) or nil)
    end
  end
  report(faults, found)
end

return M
