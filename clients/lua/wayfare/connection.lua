-- nng's request protocol on one of the host's sockets, for one request at a time.
local errors = require "wayfare.errors"
local msgpack = require "wayfare.msgpack"

local connection = {}

local GREETING, SERVER_GREETING = "\0SP\0\0\x30\0\0", "\0SP\0\0\x31\0\0"
local HEAD, HEAD_SIZE, ID_SIZE, ID_BIT = ">i8I4", 12, 4, 1 << 31
local MAX_REPLY = 128 << 20
local READ_SIZE = 1 << 20

---@class wayfare.Address
---@field url string
---@field host? string with `port`, for tcp
---@field port? integer
---@field path? string for ipc
---@field tls? wayfare.Tls for tls+tcp

---@param url any
---@param tls? wayfare.Tls
---@return wayfare.Address?
function connection.parse_address(url, tls)
  if type(url) ~= "string" then return nil end
  local path = url:match "^ipc://([^\0]+)$"
  if path then return { url = url, path = path } end
  local secured = url:match "^tls%+(.*)$"
  local plain = secured or url
  local host, digits = plain:match "^tcp://%[([%w:.%%]+)%]:(%d+)$"
  if not host then host, digits = plain:match "^tcp://([%w._-]+):(%d+)$" end
  local port = host and tonumber(digits)
  if not port or port < 1 or port > 65535 then return nil end
  return { url = url, host = host, port = port, tls = secured and (tls or {}) or nil }
end

---@class wayfare.Connection
---@field host wayfare.Host
---@field address wayfare.Address
---@field socket any nil while it is not open
---@field private count integer
local Connection = {}
Connection.__index = Connection

---@param host wayfare.Host
---@param address wayfare.Address
---@return wayfare.Connection
function connection.new(host, address)
  return setmetatable({ host = host, address = address, count = 0 }, Connection)
end

-- Calls one of the host's functions with the seconds that are left, and makes an error of its failure.
local function timed(self, deadline, action, ...)
  local seconds = deadline - self.host.now()
  local result, reason = nil, "timeout"
  if seconds > 0 then
    local arguments = { ... }
    arguments[#arguments + 1] = seconds
    result, reason = self.host[action](table.unpack(arguments))
  end
  if result then return result end
  if reason == "timeout" then return nil, errors.new("timeout", "no reply in time") end
  return nil, errors.new("no_connection", tostring(reason or "closed"))
end

-- In pieces, so that a host never sets memory aside for a length that is only claimed.
local function receive(self, count, deadline)
  local pieces = {}
  for done = 0, count - 1, READ_SIZE do
    local piece, err = timed(self, deadline, "receive", self.socket, math.min(count - done, READ_SIZE))
    if not piece then return nil, err end
    pieces[#pieces + 1] = piece
  end
  local bytes = table.concat(pieces)
  if #bytes ~= count then return nil, errors.new("no_connection", "the host gave the wrong number of bytes") end
  return bytes
end

---@param deadline number
---@return wayfare.Error?
function Connection:open(deadline)
  local done, err
  self.socket, err = timed(self, deadline, "connect", self.address)
  if not err and self.address.tls then
    done, err = timed(self, deadline, "secure", self.socket, self.address)
    self.socket = done or self.socket
  end
  if not err then done, err = timed(self, deadline, "send", self.socket, GREETING) end
  if not err then done, err = receive(self, #SERVER_GREETING, deadline) end
  if err or done == SERVER_GREETING then return err end
  return errors.new("bad_reply", "the greeting is not that of a Wayfare server")
end

local function decode_reply(body)
  local sound, reply = pcall(msgpack.decode, body)
  if not sound then return nil, errors.new("bad_reply", "the reply is not msgpack: " .. reply) end
  if type(reply) == "table" and type(reply.ok) == "boolean" then return reply end
  return nil, errors.new("bad_reply", "the reply is not a map with `ok`")
end

---@param body string
---@param deadline number
---@return table? reply, wayfare.Error?
function Connection:exchange(body, deadline)
  self.count = (self.count + 1) % ID_BIT
  local prefix, id = self.address.path and "\1" or "", ID_BIT | self.count
  local bytes, err = timed(self, deadline, "send", self.socket, prefix .. HEAD:pack(ID_SIZE + #body, id) .. body)
  while bytes do
    bytes, err = receive(self, #prefix + HEAD_SIZE, deadline)
    if not bytes then break end
    local size, replied_id = HEAD:unpack(bytes, #prefix + 1)
    if bytes:sub(1, #prefix) ~= prefix or size <= ID_SIZE or size > ID_SIZE + MAX_REPLY then
      return nil, errors.new("bad_reply", ("a reply has a bad head, which claims %d bytes"):format(size))
    end
    bytes, err = receive(self, size - ID_SIZE, deadline)
    if bytes and replied_id == id then return decode_reply(bytes) end
  end
  return nil, err
end

function Connection:close()
  local socket = self.socket
  self.socket = nil
  if socket then self.host.close(socket) end
end

return connection
