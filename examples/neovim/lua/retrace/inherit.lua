-- Chooses what this Neovim takes over from those that have ended in its directory.
local entries = require('retrace.entries')
local http = require('retrace.http')
local server = require('retrace.server')

-- A pane can be reopened before its last Neovim has finished dying.
local LONGEST_EXIT_MS = 2000

local M = {}

local function has_draft(document)
  return document.draft ~= nil
end

--- The open entries that no buffer or tab page of ours holds, grouped by their Neovim, the latest last.
local function others_in(workspace)
  local held = entries.by_key(vim.list_extend(vim.tbl_values(entries.held.tabs), vim.tbl_values(entries.held.documents)))
  local by_owner, others = {}, {}
  for _, kind in ipairs({ 'tabs', 'documents' }) do
    for _, entry in ipairs(workspace[kind]) do
      local owner = entries.owner_of(entry)
      if owner and entry.state == 'open' and not held[entry.key] then
        if not by_owner[owner] then
          -- An older plugin's entries say nothing of their Neovim.
          local about = entry.data.neovim or { pane = entry.terminalPaneId }
          by_owner[owner] = { owner = owner, about = about, tabs = {}, documents = {}, order = #others }
          table.insert(others, by_owner[owner])
        end
        table.insert(by_owner[owner][kind], entry)
      end
    end
  end
  table.sort(others, function(a, b)
    local since_a, since_b = a.about.started or 0, b.about.started or 0
    return since_a < since_b or since_a == since_b and a.order < b.order
  end)
  return others
end

--- Ours are those whose claim got no answer, and drafts that a session has wiped.
local function has_ended(other)
  return other.owner == entries.owner or http.is_abandoned(other.owner)
end

--- The Neovim that retrace has started again as this one: in the same pane, with the same arguments, and since it ran.
local function predecessor_among(others, start)
  local pane, found = start.pane or {}, nil
  for _, other in ipairs(pane.launchId and others or {}) do
    local about = other.about
    if about.pane == pane.id and about.arguments == start.arguments and about.launch ~= pane.launchId then
      found = not about.has_quit and other or found
    end
  end
  for _ = 1, found and LONGEST_EXIT_MS / 50 or 0 do
    if has_ended(found) then
      return found
    end
    http.pause(50)
  end
end

--- `start` has this Neovim's `pane`, its `arguments`, and `wants`: 'place', 'its files', 'wiped drafts' or 'all'.
--- Returns `tabs` and `documents`, `is_own` if those are this pane's, and how many drafts `wait` for other panes.
function M.find(workspace, start)
  local found, others = { tabs = {}, documents = {}, wait = 0 }, others_in(workspace)
  local function take(other, is_wanted)
    vim.list_extend(found.tabs, is_wanted and {} or other.tabs)
    vim.list_extend(found.documents, is_wanted and vim.tbl_filter(is_wanted, other.documents) or other.documents)
  end
  local function is_own(other)
    return start.pane ~= nil and other.about.pane == start.pane.id
  end

  local predecessor = (start.wants == 'place' or start.wants == 'its files') and predecessor_among(others, start)
  if predecessor then
    take(predecessor)
    return vim.tbl_extend('force', found, { is_own = true })
  end

  local ended = vim.tbl_filter(has_ended, others)
  found.is_own = start.wants == 'place' and #vim.tbl_filter(function(other)
    return is_own(other) and other.tabs[1]
  end, ended) > 0
  for _, other in ipairs(ended) do
    local pane = other.about.pane
    if other.owner == entries.owner or start.wants == 'all' or start.wants == 'place' and is_own(other) then
      take(other)
    elseif start.wants == 'its files' then
      take(other, function(document)
        return has_draft(document) and document.path and vim.fn.bufexists(document.path) == 1
      end)
    elseif start.wants == 'place' and pane and not other.about.has_quit and server.is_pane_expected(pane) then
      found.wait = found.wait + #vim.tbl_filter(has_draft, other.documents)
    elseif start.wants == 'place' then
      take(other, found.is_own and has_draft or nil)
    end
  end
  return found
end

--- The edit that makes them ours. Of two Neovims that send it at once, the second gets a 409.
function M.claim(found, pane)
  local edit = {}
  for _, kind in ipairs({ 'tabs', 'documents' }) do
    edit[kind] = found[kind][1] and vim.tbl_map(function(entry)
      local data = vim.tbl_extend('force', entry.data, { owner = entries.owner })
      return { key = entry.key, data = data, terminalPaneId = kind == 'documents' and (pane and pane.id or '') or nil }
    end, found[kind])
  end
  return edit
end

return M
