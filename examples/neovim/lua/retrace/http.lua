-- Talks to the server. Each function yields its coroutine while it waits, so the editor never does.
local uv = vim.uv or vim.loop

local M = {}

local TIMEOUT_MS = 30000

--- Calls `start`, and returns what that passes to its callback first.
local function await(start)
  local thread, answered = coroutine.running(), false
  start(vim.schedule_wrap(function(...)
    if not answered then
      answered = true
      assert(coroutine.resume(thread, ...))
    end
  end))
  return coroutine.yield()
end

function M.pause(ms)
  await(function(done)
    vim.defer_fn(done, ms)
  end)
end

--- Returns a pipe, or nothing and libuv's name for the error.
local function dial(socket)
  local pipe = uv.new_pipe()
  local failure = await(function(done)
    pipe:connect(socket, done)
  end)
  if not failure then
    return pipe
  end
  pipe:close()
  return nil, failure
end

--- Whether a socket's process has ended for certain.
function M.is_abandoned(socket)
  local pipe, failure = dial(socket)
  if pipe then
    pipe:close()
  end
  return failure == 'ENOENT' or failure == 'ECONNREFUSED'
end

--- Starts the server if need be, and returns its socket.
function M.endpoint(command)
  local options = { stdin = 'null', stdout_buffered = true, stderr_buffered = true }
  local output = {}
  options.on_stdout = function(_, lines, stream)
    output[stream] = vim.trim(table.concat(lines, '\n'))
  end
  options.on_stderr = options.on_stdout
  if vim.fn.executable(command) ~= 1 then
    error(command .. ' is not a command', 0)
  end
  local _, code = await(function(done)
    options.on_exit = done
    vim.fn.jobstart({ command, 'endpoint' }, options)
  end)
  return code == 0 and output.stdout or error(output.stderr, 0)
end

function M.query(values)
  local parts = {}
  for name, value in pairs(values) do
    table.insert(parts, name .. '=' .. tostring(value):gsub('[^%w._~-]', function(byte)
      return ('%%%02X'):format(byte:byte())
    end))
  end
  return '?' .. table.concat(parts, '&')
end

--- The body as a list of strings. A `draft` in it that is a key of `encoded` stands for those pieces, which are JSON already.
local function pieces_of(body, encoded)
  local json, pieces, from, length = body and vim.json.encode(body) or '', {}, 1, 0
  for start, text, stop in json:gmatch('"draft":()"(%x+)"()') do
    if encoded and encoded[text] then
      table.insert(pieces, json:sub(from, start - 1))
      vim.list_extend(pieces, encoded[text])
      from = stop
    end
  end
  table.insert(pieces, json:sub(from))
  for _, piece in ipairs(pieces) do
    length = length + #piece
  end
  return pieces, length
end

--- Returns the reply's body. Throws the problem that the server sent, or a string if it sent none.
function M.request(socket, method, path, body, encoded)
  local pieces, length = pieces_of(body, encoded)
  local pipe, failure = dial(socket)
  if not pipe then
    error(socket .. ': ' .. failure, 0)
  end
  local chunks, timer = {}, uv.new_timer()
  failure = await(function(done)
    timer:start(TIMEOUT_MS, 0, function()
      done('the server did not answer')
    end)
    -- An HTTP/1.0 reply is never chunked, and ends with its connection.
    pipe:write(vim.list_extend({ ('%s %s HTTP/1.0\r\nContent-Length: %d\r\n\r\n'):format(method, path, length) }, pieces))
    pipe:read_start(function(read_failure, chunk)
      if chunk then
        table.insert(chunks, chunk)
      else
        done(read_failure)
      end
    end)
  end)
  timer:close()
  pipe:close()
  local status, text = table.concat(chunks):match('^HTTP/1%.%d (%d+).-\r\n\r\n(.*)')
  if failure or not status then
    error(failure or 'the server hung up', 0)
  end
  local reply = vim.json.decode(text)
  return tonumber(status) < 300 and reply or error(reply)
end

return M
