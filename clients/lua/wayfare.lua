-- A client for the Wayfare pathfinding service. The host supplies the socket, so calls may yield.
local connection = require "wayfare.connection"
local errors = require "wayfare.errors"
local failover = require "wayfare.failover"
local msgpack = require "wayfare.msgpack"
local pool = require "wayfare.pool"
local questions = require "wayfare.questions"

local wayfare = {
  version = "0.1.0",
  changes = require "wayfare.changes",
  questions = questions,
  is_error = errors.is_error,
  null = msgpack.null,
}

---Any function but `now` may yield. Those that fail give nil and a reason, which is "timeout" if `seconds` ran out.
---@class wayfare.Host
---@field connect fun(address: wayfare.Address, seconds: number): any, string?
---@field secure? fun(socket: any, address: wayfare.Address, seconds: number): any, string? for tls+tcp: shakes hands,
---verifies the server's certificate and name, and gives the socket to use from then on
---@field send fun(socket: any, bytes: string, seconds: number): any, string? sends all of them
---@field receive fun(socket: any, count: integer, seconds: number): string?, string? gives exactly that many bytes
---@field close fun(socket: any)
---@field now fun(): number seconds, from any origin
---@field sleep fun(seconds: number)

---Names of PEM files.
---@class wayfare.Tls
---@field ca? string the CAs that may vouch for a server
---@field certificate? string with `key`, for servers that ask for one
---@field key? string

---@class wayfare.Settings
---@field tls? wayfare.Tls for tls+tcp addresses
---@field token? string the admin address's, which goes with every request
---@field host? wayfare.Host the default is LuaSocket, blocking
---@field timeout? number seconds for each call; 5 by default
---@field max_connections? integer to each server; 64 by default

---@class wayfare.Client
---@field package servers wayfare.Servers
---@field package timeout number
local Client = {}
Client.__index = Client

local SETTINGS = { host = true, timeout = true, max_connections = true, tls = true, token = true }

local function checked_timeout(seconds)
  if type(seconds) ~= "number" or not (seconds > 0 and seconds <= 1e6) then
    error("the timeout must be above 0 and at most 1000000 seconds, not " .. tostring(seconds), 3)
  end
  return seconds
end

---Makes a client, which connects when it is first asked something. Bad arguments raise an error.
---@param urls string|string[] tried in order
---@param settings? wayfare.Settings
---@return wayfare.Client
function wayfare.client(urls, settings)
  settings = settings or {}
  for key in pairs(settings) do
    if not SETTINGS[key] then
      error(("unknown setting %q; there are host, timeout, max_connections, tls and token"):format(key), 2)
    end
  end
  local host = settings.host or require("wayfare.luasocket").host()
  for _, name in ipairs { "connect", "send", "receive", "close", "now", "sleep" } do
    if not host[name] then error("the host lacks the function " .. name, 2) end
  end
  local limit = settings.max_connections or 64
  if type(limit) ~= "number" or limit < 1 then error("max_connections must be 1 or more", 2) end
  local pools, secured = {}, false
  for index, url in ipairs(type(urls) == "table" and urls or { urls }) do
    local address = connection.parse_address(url, settings.tls)
    if not address then
      error(("%q is neither tcp://HOST:PORT nor ipc://PATH nor tls+tcp://HOST:PORT"):format(tostring(url)), 2)
    end
    secured = secured or address.tls ~= nil
    pools[index] = pool.new(host, address, limit)
  end
  if #pools == 0 then error("a client needs at least one URL", 2) end
  if secured and not host.secure then error("the host lacks the function secure, which tls+tcp needs", 2) end
  if settings.tls and not secured then error("the setting tls guards only tls+tcp:// addresses; there is none", 2) end
  local token = settings.token and settings.token:match "^%s*(.-)%s*$"
  local timeout = checked_timeout(settings.timeout or 5)
  return setmetatable({ servers = failover.servers(host, pools, token), timeout = timeout }, Client)
end

---Sends something made by `wayfare.questions`.
---@param question wayfare.Question
---@return any, wayfare.Error?
function Client:ask(question)
  local reply, err = self.servers:call(question.request, self.timeout)
  if not reply then return nil, err end
  return question:answer(reply)
end

---Any operation, answered by the reply's own table.
---@param op string
---@param keys? table
---@return table?, wayfare.Error?
function Client:call(op, keys) return self:ask(questions.call(op, keys)) end

---@param options? wayfare.Options
---@return wayfare.Info?, wayfare.Error?
function Client:info(options) return self:ask(questions.info(options)) end

---The cheapest way between two positions.
---@param from wayfare.Where
---@param to wayfare.Where
---@param options? wayfare.RouteOptions
---@return wayfare.Route?, wayfare.Error?
function Client:route(from, to, options) return self:ask(questions.route(from, to, options)) end

---Which links to take between two zones or positions, without the walks.
---@param from wayfare.Where
---@param to wayfare.Where
---@param options? wayfare.Options|{by: "hops"|"cost"|"price"}
---@return wayfare.Route?, wayfare.Error?
function Client:chain(from, to, options) return self:ask(questions.chain(from, to, options)) end

---The route to the cheapest of some goals.
---@param from wayfare.Where
---@param goals string|wayfare.Where[] a tag, or a list of positions
---@param options? wayfare.Options
---@return wayfare.Route?, wayfare.Error?
function Client:nearest(from, goals, options) return self:ask(questions.nearest(from, goals, options)) end

---A row for each `from`, with the cost to each `to`, or false where there is no route.
---@param from wayfare.Where[]
---@param to wayfare.Where[]
---@param options? wayfare.Options
---@return (number|false)[][]?, wayfare.Error?
function Client:matrix(from, to, options) return self:ask(questions.matrix(from, to, options)) end

---Whether a traveller could have been at each sample at its time.
---@param track wayfare.Sample[]
---@param options? wayfare.Options|{tolerance: table?, links: string?, carry: string?}
---@return wayfare.Verdict?, wayfare.Error?
function Client:verify(track, options) return self:ask(questions.verify(track, options)) end

---Whether what is left of a route still stands after the edits since its revision.
---@param legs wayfare.Leg[]
---@param revision integer
---@param options? wayfare.Options
---@return wayfare.Recheck?, wayfare.Error?
function Client:recheck(legs, revision, options) return self:ask(questions.recheck(legs, revision, options)) end

---Makes all the changes or none. It needs the admin address.
---@param changes table[]
---@param options? {id: string?, durable: boolean?}
---@return integer? revision, wayfare.Error?
function Client:edit(changes, options) return self:ask(questions.edit(changes, options)) end

---Many questions in one message. One that fails has its error in its place.
---@param asked wayfare.Question[]
---@param options? wayfare.Options
---@return any[]?, wayfare.Error?
function Client:batch(asked, options) return self:ask(questions.batch(asked, options)) end

---The same client and connections, with another timeout.
---@param seconds number
---@return wayfare.Client
function Client:with_timeout(seconds)
  return setmetatable({ servers = self.servers, timeout = checked_timeout(seconds) }, Client)
end

---Calls that are under way may finish, and later ones fail.
function Client:close() self.servers:close() end
Client.__close = Client.close

return wayfare
