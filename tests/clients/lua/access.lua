-- Arguments: URL TIMEOUT CA CERTIFICATE KEY TOKEN, of which the last four may be empty. Prints how two batches end.
local wayfare = require "wayfare"

local function given(index) return arg[index] ~= "" and arg[index] or nil end

local tls = given(3) and { ca = arg[3], certificate = given(4), key = given(5) }
local client <close> = wayfare.client(arg[1], { timeout = tonumber(arg[2]), tls = tls, token = given(6) })
local asked, answers, err = {}, nil, nil
for index = 1, 500 do asked[index] = wayfare.questions.route("well", "lighthouse") end
for _ = 1, 2 do
  if not err then answers, err = client:batch(asked) end
end
print(err and err.code .. ": " .. err.message or "cost " .. math.floor(answers[500].cost))
