-- Reads a tab page's windows as a tree, and builds them again. A node is `{ split, children }` or a leaf.
local api = vim.api

local AXES = { row = 'width', col = 'height' }

local M = {}

--- Neovim tells how far a window is scrolled sideways only while it is the current one.
local left_columns = {}
--- The tab pages that still have the sizes they were given: their trees, and the screen and sizes of that moment.
local fitted = {}

function M.view_of(window)
  if window == api.nvim_get_current_win() then
    left_columns[window] = vim.fn.winsaveview().leftcol
  end
  local cursor = api.nvim_win_get_cursor(window)
  local topline = api.nvim_eval(('getwininfo(%d)[0].topline'):format(window))
  return { lnum = cursor[1], col = cursor[2], topline = topline, leftcol = left_columns[window] or 0 }
end

local function with_children(split, children)
  return #children > 1 and { split = split, children = children } or children[1]
end

--- The tree with what `change` gives for each leaf, and without those for which it gives nothing.
function M.map(node, change)
  if not node.split then
    return change(node)
  end
  local children = {}
  for _, child in ipairs(node.children) do
    children[#children + 1] = M.map(child, change)
  end
  return with_children(node.split, children)
end

--- With `{ window, width, height }` as the leaves.
function M.of(tab)
  local function visit(node)
    if node[1] ~= 'leaf' then
      return { split = node[1], children = vim.tbl_map(visit, node[2]) }
    end
    return { window = node[2], width = api.nvim_win_get_width(node[2]), height = api.nvim_win_get_height(node[2]) }
  end
  return visit(vim.fn.winlayout(api.nvim_tabpage_get_number(tab)))
end

--- Splits the current window as the tree says, and gives each leaf its `window`. Returns the tree of those that fit.
function M.build(node)
  if not node.split then
    node.window = api.nvim_get_current_win()
    api.nvim_win_set_buf(node.window, node.buffer)
    return node
  end
  local windows, children = { api.nvim_get_current_win() }, {}
  local command = node.split == 'row' and 'rightbelow vsplit' or 'rightbelow split'
  while #windows < #node.children and pcall(vim.cmd, command) do
    table.insert(windows, api.nvim_get_current_win())
  end
  for index, window in ipairs(windows) do
    api.nvim_set_current_win(window)
    children[index] = M.build(node.children[index])
  end
  return with_children(node.split, children)
end

--- A node's width or height, with the line between each two windows.
local function extent_of(node, axis)
  if not node.split then
    return node[axis] or 1
  end
  local extent = -1
  for _, child in ipairs(node.children) do
    local own = extent_of(child, axis)
    extent = AXES[node.split] == axis and extent + own + 1 or math.max(extent, own)
  end
  return extent
end

--- Shares out `size` in the proportions that the leaves had, and adds each leaf's share to `shares`.
local function share(node, size, shares)
  if not node.split then
    return table.insert(shares, vim.tbl_extend('force', node, size))
  end
  local axis, lines = AXES[node.split], #node.children - 1
  local scale, had, given = (size[axis] - lines) / (extent_of(node, axis) - lines), 0, 0
  for _, child in ipairs(node.children) do
    had = had + extent_of(child, axis)
    local own = math.max(1, math.floor(had * scale + 0.5) - given)
    given = given + own
    share(child, vim.tbl_extend('force', size, { [axis] = own }), shares)
  end
end

local function screen()
  return vim.o.columns .. 'x' .. vim.o.lines
end

--- Gives the windows of the current tab page the sizes and views of the tree's leaves, scaled to this screen.
function M.fit(tree)
  local tab, shares = api.nvim_get_current_tabpage(), {}
  local present = M.of(tab)
  share(tree, { width = extent_of(present, 'width'), height = extent_of(present, 'height') }, shares)
  -- To size one window moves its neighbours, so it takes a second pass, as in a session file.
  for _ = 1, tree.split and 2 or 0 do
    for _, leaf in ipairs(shares) do
      if leaf.width < extent_of(present, 'width') then
        api.nvim_win_set_width(leaf.window, leaf.width)
      end
      -- A window of the full height would only make the command line grow.
      if leaf.height < extent_of(present, 'height') then
        api.nvim_win_set_height(leaf.window, leaf.height)
      end
    end
  end
  for _, leaf in ipairs(shares) do
    local is_unmoved = not fitted[tab] or api.nvim_win_get_cursor(leaf.window)[1] == (leaf.view or {}).lnum
    if leaf.view and is_unmoved then
      left_columns[leaf.window] = leaf.view.leftcol
      api.nvim_win_call(leaf.window, function()
        vim.fn.winrestview(vim.tbl_extend('force', leaf.view, { curswant = vim.fn.virtcol({ leaf.view.lnum, leaf.view.col + 1 }) - 1 }))
      end)
    end
  end
  fitted[tab] = { tree = tree, screen = screen(), windows = api.nvim_tabpage_list_wins(tab), sizes = vim.fn.winrestcmd() }
end

--- After a reboot a pane gets its real size only when a client attaches, so sizes follow the screen until the user sets them.
function M.keep_fitted()
  local tab = api.nvim_get_current_tabpage()
  local last = fitted[tab]
  if last and last.screen ~= screen() and vim.deep_equal(last.windows, api.nvim_tabpage_list_wins(tab)) then
    M.fit(last.tree)
  elseif last and last.sizes ~= vim.fn.winrestcmd() then
    fitted[tab] = nil
  end
end

return M
