-- Three coroutines share a client, and none holds up the others. Usage: lua5.4 many_routes.lua URL...
package.path = arg[0]:gsub("[^/]*$", "?.lua;", 1) .. package.path
local luasocket = require "wayfare.luasocket"
local scheduler = require "scheduler"
local wayfare = require "wayfare"

local urls = arg[1] and { ... } or "tcp://127.0.0.1:7400"
local client <close> = wayfare.client(urls, { host = luasocket.host(scheduler.wait) })

local function pilgrim(goal)
  return function()
    local route, err = client:route("inn", goal, { traveller = "pilgrim", explain = true })
    if route then
      print(("%s: %.1f s"):format(goal, route.time))
    else
      print(goal .. ": " .. (err.reasons[1] or err).message)
    end
  end
end

scheduler.run { pilgrim "lighthouse", pilgrim "mill", pilgrim "reliquary" }
