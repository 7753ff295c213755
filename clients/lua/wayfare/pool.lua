-- The connections to one server. A call has one to itself, so coroutines need no way to wake each other.
local connection = require "wayfare.connection"
local errors = require "wayfare.errors"

local pool = {}

local POLL_SECONDS = 0.01

---@class wayfare.Pool
---@field host wayfare.Host
---@field address wayfare.Address
---@field closed? boolean
---@field package free integer how many more connections may be made
---@field package idle wayfare.Connection[]
---@field package queue table[] the loans that wait for one, oldest first
local Pool = {}
Pool.__index = Pool

---@param host wayfare.Host
---@param address wayfare.Address
---@param limit integer
---@return wayfare.Pool
function pool.new(host, address, limit)
  return setmetatable({ host = host, address = address, free = limit, idle = {}, queue = {} }, Pool)
end

local function give_back(self, link)
  while self.queue[1] do
    local loan = table.remove(self.queue, 1)
    if not loan.ended then
      loan.link = link
      return
    end
  end
  if link.socket then self.idle[#self.idle + 1] = link else self.free = self.free + 1 end
end

-- A loan ends however its call does: by a return, by an error in the host, or by coroutine.close.
local Loan = {}

function Loan:__close()
  self.ended = true
  if not self.link then return end
  if self.in_use or self.pool.closed then pcall(self.link.close, self.link) end
  give_back(self.pool, self.link)
end

local function borrow(self)
  local loan = setmetatable({ pool = self, link = table.remove(self.idle) }, Loan)
  if not loan.link and self.free >= 1 then
    self.free = self.free - 1
    loan.link = connection.new(self.host, self.address)
  end
  if not loan.link then self.queue[#self.queue + 1] = loan end
  return loan
end

---@class wayfare.Attempt
---@field body string
---@field deadline number
---@field once? number for what must not be sent twice: the deadline after it has been sent
---@field sent? boolean
---@field resent? boolean the first time, its connection was lost

local function exchange(link, attempt)
  if not link.socket then
    local err = link:open(attempt.deadline)
    if err then return nil, err end
  end
  attempt.sent = true
  return link:exchange(attempt.body, attempt.once or attempt.deadline)
end

---@param attempt wayfare.Attempt
---@return table? reply, wayfare.Error?
function Pool:exchange(attempt)
  local loan <close> = borrow(self)
  while not loan.link and self.host.now() < attempt.deadline do self.host.sleep(POLL_SECONDS) end
  if not loan.link then return nil, errors.new("timeout", "all of max_connections stayed in use") end
  if self.closed then return nil, errors.new("no_connection", "the client is closed") end
  loan.in_use = true
  -- An idle connection may have died unseen, and a request that is sent only once cannot afford to find out.
  if attempt.once then loan.link:close() end
  local reused = loan.link.socket ~= nil
  local reply, err = exchange(loan.link, attempt)
  if reused and err and err.code == "no_connection" then
    attempt.resent = true
    loan.link:close()
    reply, err = exchange(loan.link, attempt)
  end
  loan.in_use = not reply
  return reply, err
end

function Pool:close()
  self.closed = true
  while self.idle[1] do table.remove(self.idle):close() end
end

return pool
