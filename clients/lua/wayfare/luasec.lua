-- TLS for the LuaSocket host. LuaSec checks a certificate's chain, but leaves its names to the caller.
local socket = require "socket"
local ssl = require "ssl"

local luasec = {}

local ALTERNATIVE_NAMES = "2.5.29.17"

local function is_number(host) return host:find ":" or host:find "^[%d.]+$" end

---The socket before its handshake. It takes the plain one over.
---@param link any
---@param host string
---@param files wayfare.Tls
---@return any, string?
function luasec.wrap(link, host, files)
  local secure, reason = ssl.wrap(link, {
    mode = "client", protocol = "tlsv1_2", verify = "peer",
    cafile = files.ca, certificate = files.certificate, key = files.key,
    password = "", -- or OpenSSL would ask at the terminal
  })
  if not secure then return nil, reason end
  if not is_number(host) then secure:sni(host) end
  secure:settimeout(0)
  return secure
end

---Whether the peer's certificate is for this host.
---@param secure any
---@param host string
---@return boolean
function luasec.is_for(secure, host)
  local certificate = secure:getpeercertificate()
  local names = certificate and certificate:extensions()[ALTERNATIVE_NAMES] or {}
  local listed, fitting = names.dNSName, { [host:lower()] = true, [host:lower():gsub("^[^.]+%.", "*.", 1)] = true }
  if is_number(host) then
    local found = socket.dns.getaddrinfo(host) -- for its usual spelling
    listed, fitting = names.iPAddress, { [found and found[1].addr or host] = true }
  end
  for _, name in ipairs(listed or {}) do
    if fitting[name:lower()] then return true end
  end
  return false
end

return luasec
