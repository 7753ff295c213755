-- Usage: cases.lua CASE URL [ADMIN_URL], against the world of failover_cases.py.
local luasocket = require "wayfare.luasocket"
local msgpack = require "wayfare.msgpack"
local scheduler = require "scheduler"
local wayfare = require "wayfare"

local case, url, admin_url = ...
local client <close> = wayfare.client(url, { timeout = 60 })
local changes, questions = wayfare.changes, wayfare.questions

local function same(got, expected)
  if type(got) ~= "table" or type(expected) ~= "table" then
    return assert(got == expected, ("got %s, expected %s"):format(got, expected))
  end
  for key in pairs(got) do same(got[key], expected[key]) end
  for key in pairs(expected) do same(got[key], expected[key]) end
end

local function fails(code, words, answer, err)
  same({ answer, err.code, wayfare.is_error(err) }, { nil, code, true })
  assert(("" .. err):find(words, 1, true), err.message)
  return err
end

local function town(x) return { zone = "town", at = { x, 0 } } end

local cases = {}

function cases.questions()
  local route = assert(client:route("well", "lighthouse", { alternatives = 1, traveller = { attrs = {} } }))
  same({ route.cost, route.price, route.reached, route.alternatives[1].revision }, { 23, 60, true, 0 })
  same(route.legs[1], { type = "walk", zone = "town", cost = 9, length = 9, points = { { 0, 0 }, { 9, 0 } } })
  same({ math.type(route.cost), math.type(route.legs[2].from.at[1]) }, { "float", "integer" })
  same(client:route("well", "cellar", { partial = true }).reached, false)
  same(client:route("well", "market", { traveller = { terrains = { mud = wayfare.null } } }).cost, 6)
  fails("no_route", "isle", client:route("well", "lighthouse", { traveller = { only_kinds = {} } }))
  same({ client:info().zones, client:chain("town", "isle").hops }, { 8, 1 })
  same(client:nearest("well", "shop").target, "market")
  same(client:nearest("well", { "market", town(1) }).target_index, 2)
  same(client:matrix({ "well" }, { "hoard", "桟橋", "مَرسى", 'Ünter 🧭 "x"', "hoard" }), { { false, 3, 5, 7, false } })
  same(client:call("random_point", { from = "well", within = 3, seed = math.maxinteger }).position.zone, "town")
  local verdict = client:verify { { zone = "town", at = { 0, 0 }, t = 0 }, { zone = "town", at = { 9, 1 }, t = 1 } }
  same({ verdict.valid, verdict.index, verdict.last_valid }, { false, 2, town(0) })
  local outcomes = client:batch { questions.route("well", "market"), questions.route("well", "hoard") }
  same({ outcomes[1].cost, wayfare.is_error(outcomes[1]), outcomes[2].code }, { 6, false, "no_route" })
  same(client:batch {}, {})
end

function cases.errors()
  same(fails("no_route", "key", client:route("well", "cellar", { explain = true })).reasons[1].region, "door")
  fails("unknown_name", "灯台", client:route("well", "灯台"))
  fails("forbidden", "admin", client:edit { changes.close_link "ferry" })
  fails("bad_request", "hole at index 2", client:matrix({ "well", nil, "hall" }, { "well" }))
  fails("bad_request", "mixes", client:route("well", { 1, 2, zone = "town" }))
  fails("bad_request", "function", client:route("well", print))
  local ring = {}
  ring[1] = ring
  fails("bad_request", "holds itself", client:route("well", ring))
  for _, urls in ipairs { {}, "localhost:1", "tcp://a", "tcp://a:0", "tcp://a:65536", "ipc://", 7 } do
    local _, complaint = pcall(wayfare.client, urls)
    assert(complaint:find "at least one URL" or complaint:find "neither", complaint)
  end
  for _, settings in ipairs { { timeout = 0 }, { timeout = 0 / 0 }, { timout = 1 }, { host = {} } } do
    assert(not pcall(wayfare.client, url, settings))
  end
  client:close()
  fails("no_connection", "closed", client:info())
end

function cases.edits()
  local admin <close> = wayfare.client(admin_url, { timeout = 60 })
  local route = client:route("well", "lighthouse")
  same(client:recheck(route.legs, route.revision).best, true)
  math.randomseed(1)
  local next_random = math.random(0)
  math.randomseed(1)
  local rope = changes.add_link("rope", { from = "well", to = "hoard", cost = 2 })
  same(admin:edit { changes.close_link("ferry", { lifetime = 600 }), rope }, 1)
  same(math.random(0), next_random)
  local stale = client:recheck(route.legs, route.revision)
  same({ stale.stands, stale.leg, stale.name, client:route("well", "hoard").cost }, { false, 2, "ferry", 2 })
end

-- A host that yields before every read, and counts its sockets.
local function counting_host(wait)
  local host, counts = luasocket.host(wait), { opened = 0, closed = 0 }
  local connect, close, receive = host.connect, host.close, host.receive
  function host.connect(...)
    counts.opened = counts.opened + 1
    return connect(...)
  end
  function host.close(...)
    counts.closed = counts.closed + 1
    return close(...)
  end
  function host.receive(...)
    wait(nil, nil, 0)
    return receive(...)
  end
  return host, counts
end

function cases.coroutines()
  local host, counts = counting_host(scheduler.wait)
  local shared, tasks, right = wayfare.client(url, { host = host, timeout = 60, max_connections = 4 }), {}, 0
  for index = 1, 30 do
    tasks[index] = function()
      for _ = 1, 3 do
        same(assert(shared:route("well", town(index % 10))).cost, index % 10)
        right = right + 1
      end
    end
  end
  scheduler.run(tasks)
  shared:close()
  same({ right, counts }, { 90, { opened = 4, closed = 4 } })
end

function cases.abandoned()
  local host, counts = counting_host(scheduler.wait)
  local shared = wayfare.client(url, { host = host, timeout = 60, max_connections = 1 })
  scheduler.run { function() assert(shared:info()) end }
  local asking, queued = coroutine.create(shared.route), coroutine.create(shared.info)
  assert(coroutine.resume(asking, shared, "well", town(1)))
  assert(coroutine.resume(queued, shared))
  scheduler.run { function() fails("timeout", "max_connections", shared:with_timeout(0.05):info()) end }
  assert(coroutine.close(queued) and coroutine.close(asking))
  scheduler.run { function() same(assert(shared:route("well", town(2))).cost, 2) end }
  same(counts, { opened = 2, closed = 1 })
end

function cases.truncated()
  local whole = msgpack.encode { list = { 1.5, 300, math.mininteger, ("x"):rep(40) }, last = "text" }
  for size = 0, #whole - 1 do assert(not pcall(msgpack.decode, whole:sub(1, size)), size) end
end

cases[case]()
