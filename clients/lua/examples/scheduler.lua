-- The least that a coroutine server needs. A task yields what it waits for, and is resumed when that has come.
local socket = require "socket"

local scheduler = {}

---@type wayfare.Wait
function scheduler.wait(link, mode, seconds)
  coroutine.yield { link = link, mode = mode, wake_at = socket.gettime() + seconds }
end

---Runs the functions side by side until all have ended.
---@param functions function[]
function scheduler.run(functions)
  local waiting = {}
  for _, body in ipairs(functions) do waiting[coroutine.create(body)] = { wake_at = 0 } end
  while next(waiting) do
    local sockets, soonest = { read = {}, write = {} }, math.huge
    for _, wish in pairs(waiting) do
      if wish.link then table.insert(sockets[wish.mode], wish.link) end
      soonest = math.min(soonest, wish.wake_at)
    end
    local readable, writable = socket.select(sockets.read, sockets.write, math.max(0, soonest - socket.gettime()))
    for task, wish in pairs(waiting) do
      if readable[wish.link] or writable[wish.link] or wish.wake_at <= socket.gettime() then
        local sound, next_wish = coroutine.resume(task)
        if not sound then error(debug.traceback(task, tostring(next_wish)), 0) end
        waiting[task] = coroutine.status(task) ~= "dead" and next_wish or nil
      end
    end
  end
end

return scheduler
