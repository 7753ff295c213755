-- Install from this folder with: luarocks --lua-version 5.4 make
rockspec_format = "3.0"
package = "wayfare"
version = "0.1.0-1"
source = { url = "file://." }
description = {
  summary = "A client for the Wayfare pathfinding service, which leaves the socket to its host",
  license = "MIT",
}
dependencies = { "lua >= 5.4, < 5.5" }
build = {
  type = "builtin",
  modules = {
    ["wayfare"] = "wayfare.lua",
    ["wayfare.changes"] = "wayfare/changes.lua",
    ["wayfare.connection"] = "wayfare/connection.lua",
    ["wayfare.errors"] = "wayfare/errors.lua",
    ["wayfare.failover"] = "wayfare/failover.lua",
    ["wayfare.luasec"] = "wayfare/luasec.lua",
    ["wayfare.luasocket"] = "wayfare/luasocket.lua",
    ["wayfare.msgpack"] = "wayfare/msgpack.lua",
    ["wayfare.pool"] = "wayfare/pool.lua",
    ["wayfare.questions"] = "wayfare/questions.lua",
  },
}
