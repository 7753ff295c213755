-- Which server a call tries next, for how long, and when it gives up.
local errors = require "wayfare.errors"
local msgpack = require "wayfare.msgpack"

local failover = {}

local MAX_REQUEST = 16 << 20
local FIRST_PAUSE, LONGEST_PAUSE = 0.02, 0.5
local RANKS = { no_connection = 1, bad_reply = 2, timeout = 3, busy = 4 }
-- These say that one try changed nothing, but not what became of an earlier one.
local NO_VERDICT = { busy = true, io_error = true, deadline = true }

local id_prefix, id_count = nil, 0

-- Not by math.random, which a game may have seeded alike in every process, or may need to stay in step.
local function new_edit_id(host)
  if not id_prefix then
    local source <close> = io and io.open and io.open("/dev/urandom", "rb")
    local noise = source and source:read(16)
    id_prefix = noise and ("%016x%016x"):format(("i8i8"):unpack(noise)) or ("%p-%p"):format(failover, print)
  end
  id_count = id_count + 1
  return ("%s-%.6f-%d"):format(id_prefix, host.now(), id_count)
end

-- A copy in which every edit has an id, whether it may be sent twice, and whether it has an edit.
local function prepare(host, request, in_batch)
  if type(request) ~= "table" then return request, true end
  local copy, repeatable = {}, request.op ~= "reload" and request.op ~= "backup"
  local edits = request.op == "edit"
  for key, value in pairs(request) do copy[key] = value end
  if copy.op == "edit" and (copy.id == nil or copy.id == msgpack.null) then copy.id = new_edit_id(host) end
  if copy.op == "batch" and type(copy.requests) == "table" and not in_batch then
    copy.requests = {}
    for index, inner in pairs(request.requests) do
      local prepared, safe, edit = prepare(host, inner, true)
      copy.requests[index], repeatable, edits = prepared, repeatable and safe, edits or edit
    end
  end
  return copy, repeatable, edits
end

local function pack_request(request)
  local sound, body = pcall(msgpack.encode, request)
  if not sound then return nil, errors.new("bad_request", "the request cannot be packed: " .. tostring(body)) end
  if #body <= MAX_REQUEST then return body end
  return nil, errors.new("too_large", ("the request has %d bytes, and the limit is %d"):format(#body, MAX_REQUEST))
end

---@class wayfare.Servers
---@field host wayfare.Host
---@field pools wayfare.Pool[]
---@field current integer the pool that calls begin with
---@field token? string
---@field closed? boolean
local Servers = {}
Servers.__index = Servers

---@param host wayfare.Host
---@param pools wayfare.Pool[]
---@param token? string
---@return wayfare.Servers
function failover.servers(host, pools, token)
  return setmetatable({ host = host, pools = pools, token = token, current = 1 }, Servers)
end

local function try_server(self, call, index, deadline)
  local attempt = { body = call.body, deadline = deadline, once = not call.repeatable and call.deadline or nil }
  local reply, err = self.pools[index]:exchange(attempt)
  if call.edits and (attempt.resent or (attempt.sent and not reply)) then call.may_be_made = true end
  if reply then
    err = not reply.ok and errors.from_reply(reply)
    if not err or err.code ~= "busy" then return reply end
  end
  if self.current == index then self.current = index % #self.pools + 1 end
  -- The last moments of a call may be too few to be refused in, which says nothing new.
  if attempt.sent or err.code ~= "timeout" or not call.failures[index] then call.failures[index] = err end
  call.over = attempt.sent and not call.repeatable and err.code ~= "busy"
  return nil
end

-- Tries each server once, and sets `call.over` if another round would be of no use.
local function go_round(self, call)
  local first, count, busy, garbled = self.current, #self.pools, false, true
  for turn = 0, count - 1 do
    local index, now = (first + turn - 1) % count + 1, self.host.now()
    call.over = call.over or self.closed or now >= call.deadline
    if call.over then return nil end
    -- A frozen server must leave time for those after it.
    local reply = try_server(self, call, index, now + (call.deadline - now) / (count - turn))
    if reply then return reply end
    local code = call.failures[index].code
    busy, garbled = busy or code == "busy", garbled and code == "bad_reply"
  end
  call.over = call.over or busy or garbled
  return nil
end

local function explain(self, call, op, timeout)
  if self.closed then return errors.new("no_connection", "the client is closed") end
  local code, causes = nil, {}
  for index, pool in ipairs(self.pools) do
    local err = call.failures[index]
    if err then
      causes[#causes + 1] = pool.address.url .. ": " .. err.message
      if not code or RANKS[err.code] > RANKS[code] then code = err.code end
    end
  end
  local message = ("%s failed, with a timeout of %g s: %s"):format(op, timeout, table.concat(causes, "; "))
  return errors.new(code or "timeout", message)
end

local function blame(err, request, may_be_made)
  if may_be_made and NO_VERDICT[err.code] then
    err = errors.new("in_doubt", "the edit may have been made by an earlier try; the last got: " .. err.message)
  end
  err.edit_id = request.id
  return err
end

---@param given table
---@param timeout number
---@return table? reply, wayfare.Error?
function Servers:call(given, timeout)
  local request, repeatable, edits = prepare(self.host, given)
  request.token = request.token or self.token
  local body, err = pack_request(request)
  if not body then return nil, err end
  local call = { body = body, repeatable = repeatable, edits = edits, deadline = self.host.now() + timeout,
                 failures = {} }
  local pause = FIRST_PAUSE
  while true do
    local reply = go_round(self, call)
    err = reply and not reply.ok and errors.from_reply(reply)
    if err and (err.code == "in_doubt" or (call.may_be_made and NO_VERDICT[err.code])) then
      return nil, blame(err, request, call.may_be_made)
    end
    if reply then return reply end
    if call.over or self.host.now() + pause >= call.deadline then break end
    self.host.sleep(pause)
    pause = math.min(2 * pause, LONGEST_PAUSE)
  end
  return nil, blame(explain(self, call, request.op, timeout), request, call.may_be_made)
end

function Servers:close()
  self.closed = true
  for _, pool in ipairs(self.pools) do pool:close() end
end

return failover
