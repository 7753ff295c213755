-- A host on LuaSocket. Its sockets never block, so all waiting is done by one function, which may yield.
local socket = require "socket"

local luasocket = {}

---Returns once the socket is ready or the seconds have passed, or sooner. Without a socket it only sleeps.
---@alias wayfare.Wait fun(link: any, mode: "read"|"write"|nil, seconds: number)

local POLL_SECONDS = 0.001

---@type wayfare.Wait
local function block(link, mode, seconds)
  -- select raises for such a descriptor, which a process with many players will have.
  if link and link:getfd() >= socket._SETSIZE then return socket.sleep(math.min(seconds, POLL_SECONDS)) end
  socket.select({ mode == "read" and link or nil }, { mode == "write" and link or nil }, seconds)
end

local function new_socket(address)
  local link, reason
  if address.path then link, reason = require("socket.unix").stream() else link, reason = socket.tcp() end
  if link then link:settimeout(0) end
  return link, reason
end

local TLS_WAITS = { wantread = "read", wantwrite = "write" }
local UNDER_WAY = { ["timeout"] = true, ["Operation already in progress"] = true }

---@param wait? wayfare.Wait the default blocks the process
---@return wayfare.Host
function luasocket.host(wait)
  wait = wait or block
  local host = { now = socket.gettime }

  -- Repeats a step for as long as it would block.
  local function persist(link, mode, seconds, step)
    local deadline = host.now() + seconds
    while true do
      local result, reason = step()
      if result or not (UNDER_WAY[reason] or TLS_WAITS[reason]) then return result, reason end
      local left = deadline - host.now()
      if left <= 0 then return nil, "timeout" end
      wait(link, TLS_WAITS[reason] or mode, left)
    end
  end

  local function connect_to(address, target, seconds)
    local link, reason = new_socket(address)
    if not link then return nil, reason end
    local connected, problem = persist(link, "write", seconds, function()
      local done, why = link:connect(target, address.port)
      return done or why == "already connected", why
    end)
    if not connected then
      link:close()
      return nil, problem
    end
    if address.host then link:setoption("tcp-nodelay", true) end
    return link
  end

  function host.connect(address, seconds)
    if address.path then return connect_to(address, address.path, seconds) end
    -- A socket that does not block tries only a name's first address, and localhost often has two.
    local found, reason = socket.dns.getaddrinfo(address.host)
    for _, each in ipairs(found or {}) do
      local link
      link, reason = connect_to(address, each.addr, seconds / #found)
      if link then return link end
    end
    return nil, reason
  end

  function host.secure(link, address, seconds)
    if not address.tls.ca then return nil, "a tls+tcp address needs the setting tls.ca" end
    local found, luasec = pcall(require, "wayfare.luasec")
    if not found then return nil, "a tls+tcp address needs LuaSec" end
    local secure, reason = luasec.wrap(link, address.host, address.tls)
    if not secure then return nil, reason end
    local done, problem = persist(secure, "read", seconds, function() return secure:dohandshake() end)
    if done and luasec.is_for(secure, address.host) then return secure end
    secure:close()
    if done then problem = "the certificate is not for the host " .. address.host end
    return nil, problem == "timeout" and problem or "the TLS handshake failed, perhaps over a certificate: " .. problem
  end

  function host.send(link, bytes, seconds)
    local sent = 0
    return persist(link, "write", seconds, function()
      local done, reason, last = link:send(bytes, sent + 1)
      sent = last
      return done, reason
    end)
  end

  function host.receive(link, count, seconds)
    local so_far = ""
    return persist(link, "read", seconds, function()
      local bytes, reason, part = link:receive(count, so_far)
      so_far = part
      return bytes, reason
    end)
  end

  function host.close(link) link:close() end

  function host.sleep(seconds) wait(nil, nil, seconds) end

  return host
end

return luasocket
