-- Each function makes a request for `batch` or `ask`, from the arguments of the client's method of its name.
local errors = require "wayfare.errors"

local questions = {}

---@class wayfare.Position
---@field zone string
---@field at number[]

---@alias wayfare.Where string|wayfare.Position

---@class wayfare.Shape
---@field zone? string
---@field at? number[]
---@field radius? number
---@field rect? number[]
---@field polygon? number[][]
---@field heights? number[]

---@class wayfare.Traveller
---@field base? string
---@field attrs? table<string, number|boolean>
---@field budget? number
---@field speed? number
---@field speeds? table<string, number>
---@field radius? number
---@field avoid? {kinds: string[]?, links: string[]?, zones: string[]?, regions: string[]?}
---@field only_kinds? string[]
---@field penalties? table<string, number>
---@field casts? {name: string, to: wayfare.Where, cost: number?, price: integer?, kind: string?}[]
---@field terrains? table<string, number|table> `wayfare.null` is impassable

---Any other key of the operation may be given too.
---@class wayfare.Options
---@field traveller? string|wayfare.Traveller
---@field deadline_ms? number
---@field min_revision? integer
---@field [string] any

---@class wayfare.RouteOptions: wayfare.Options
---@field path? "turns"|"cells"|"smooth"|"ends"
---@field snap? number
---@field algorithm? string
---@field obstacles? wayfare.Shape[]
---@field max_cost? number
---@field within? number
---@field partial? boolean
---@field via? wayfare.Where[]
---@field alternatives? integer
---@field explain? boolean
---@field why_not? string

---@class wayfare.Sample: wayfare.Position
---@field t? number
---@field speed? number
---@field via? string
---@field forced? boolean
---@field revision? integer

---@class wayfare.Walk
---@field type "walk"
---@field zone string
---@field cost number
---@field length number
---@field points number[][]
---@field road? boolean

---@class wayfare.Link
---@field type "link"
---@field name string
---@field kind string
---@field cost number
---@field price integer
---@field from wayfare.Position
---@field to wayfare.Position
---@field data string
---@field entrance? string

---@alias wayfare.Leg wayfare.Walk|wayfare.Link

---@class wayfare.Route
---@field cost number
---@field time number
---@field price integer
---@field revision integer
---@field reached boolean
---@field legs wayfare.Leg[]
---@field optimal? boolean
---@field alternatives? wayfare.Route[]
---@field reasons? wayfare.Reason[]
---@field why_not? wayfare.Reason[]
---@field hops? integer
---@field target? wayfare.Where
---@field target_index? integer counted from 1

---@class wayfare.Info
---@field protocol integer
---@field version string
---@field world string
---@field revision integer
---@field zones integer
---@field links integer
---@field places integer

---@class wayfare.Verdict
---@field valid boolean
---@field revision integer
---@field least_time number
---@field carry? string
---@field index? integer counted from 1
---@field reason? string
---@field message? string
---@field last_valid? wayfare.Position

---@class wayfare.Recheck
---@field stands boolean
---@field best boolean
---@field revision integer
---@field leg? integer counted from 1
---@field cause? string
---@field name? string

---@class wayfare.Question
---@field request table
---@field package reader fun(reply: table): any
local Question = {}
Question.__index = Question

---@param reply table
---@return any, wayfare.Error?
function Question:answer(reply)
  if not reply.ok then return nil, errors.from_reply(reply) end
  local sound, answer = pcall(self.reader, reply)
  if sound then return answer end
  return nil, errors.new("bad_reply", ("the reply to %s is misshapen: %s"):format(self.request.op, answer))
end

local function question(op, reader, request, options)
  for key, value in pairs(options or {}) do
    if request[key] == nil then request[key] = value end
  end
  request.op = op
  return setmetatable({ request = request, reader = reader }, Question)
end

local function need(reply, key, kind)
  if type(reply[key]) ~= kind then error(("`%s` is not a %s"):format(key, kind), 0) end
  return reply[key]
end

local function from_one(index) return index and index + 1 end

local function read_route(reply)
  for _, key in ipairs { "cost", "time", "price", "revision" } do need(reply, key, "number") end
  for _, leg in ipairs(need(reply, "legs", "table")) do need(leg, "type", "string") end
  for _, other in ipairs(reply.alternatives or {}) do
    other.revision = reply.revision
    read_route(other)
  end
  reply.reached, reply.target_index = reply.reached ~= false, from_one(reply.target_index)
  return reply
end

local function read_info(reply)
  need(reply, "revision", "number")
  return reply
end

local function read_verdict(reply)
  need(reply, "valid", "boolean")
  reply.index = from_one(reply.index)
  return reply
end

local function read_recheck(reply)
  need(reply, "stands", "boolean")
  reply.leg = from_one(reply.leg)
  return reply
end

---@type fun(op: string, keys?: table): wayfare.Question
function questions.call(op, keys) return question(op, function(reply) return reply end, {}, keys) end

---@type fun(options?: wayfare.Options): wayfare.Question
function questions.info(options) return question("info", read_info, {}, options) end

---@type fun(from: wayfare.Where, to: wayfare.Where, options?: wayfare.RouteOptions): wayfare.Question
function questions.route(from, to, options) return question("route", read_route, { from = from, to = to }, options) end

---@type fun(from: wayfare.Where, to: wayfare.Where, options?: wayfare.Options): wayfare.Question
function questions.chain(from, to, options) return question("chain", read_route, { from = from, to = to }, options) end

---@type fun(from: wayfare.Where, goals: string|wayfare.Where[], options?: wayfare.Options): wayfare.Question
function questions.nearest(from, goals, options)
  local key = type(goals) == "string" and "tag" or "targets"
  return question("nearest", read_route, { from = from, [key] = goals }, options)
end

---@type fun(from: wayfare.Where[], to: wayfare.Where[], options?: wayfare.Options): wayfare.Question
function questions.matrix(from, to, options)
  local function read_costs(reply) return need(reply, "costs", "table") end
  return question("matrix", read_costs, { from = from, to = to }, options)
end

---@type fun(track: wayfare.Sample[], options?: wayfare.Options): wayfare.Question
function questions.verify(track, options) return question("verify", read_verdict, { track = track }, options) end

---@type fun(legs: wayfare.Leg[], revision: integer, options?: wayfare.Options): wayfare.Question
function questions.recheck(legs, revision, options)
  return question("recheck", read_recheck, { legs = legs, revision = revision }, options)
end

---@type fun(changes: table[], options?: table): wayfare.Question
function questions.edit(changes, options)
  local function read_revision(reply) return need(reply, "revision", "number") end
  return question("edit", read_revision, { changes = changes }, options)
end

---@type fun(asked: wayfare.Question[], options?: wayfare.Options): wayfare.Question
function questions.batch(asked, options)
  local requests = {}
  for index, each in pairs(asked) do
    if getmetatable(each) ~= Question then error(("item %s of a batch is not a question"):format(index), 2) end
    requests[index] = each.request
  end
  local function read_outcomes(reply)
    local outcomes = {}
    for index, each in ipairs(asked) do
      local answer, err = each:answer(reply.replies[index])
      outcomes[index] = answer or err
    end
    return outcomes
  end
  return question("batch", read_outcomes, { requests = requests }, options)
end

return questions
