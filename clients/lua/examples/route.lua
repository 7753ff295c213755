-- Asks the demo world for the way from the inn to the lighthouse. Usage: lua5.4 route.lua URL...
local wayfare = require "wayfare"

local client <close> = wayfare.client(arg[1] and { ... } or "tcp://127.0.0.1:7400")
local route, err = client:route("inn", "lighthouse", { traveller = "pilgrim" })
if not route then
  io.stderr:write("route.lua: " .. err .. "\n")
  os.exit(1)
end

print(("inn to lighthouse: %.1f s, price %d"):format(route.time, route.price))
for _, leg in ipairs(route.legs) do
  if leg.type == "walk" then
    print(("  walk %.1f in %s to (%s)"):format(leg.length, leg.zone, table.concat(leg.points[#leg.points], ", ")))
  else
    print(("  take %s to %s"):format(leg.name, leg.to.zone))
  end
end
