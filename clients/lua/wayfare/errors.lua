local errors = {}

---@class wayfare.Reason
---@field cause string
---@field message string
---@field link? string
---@field region? string
---@field zone? string
---@field kind? string
---@field block? string
---@field condition? string
---@field amount? number

---@class wayfare.Error
---@field code string the server's, or else "timeout", "no_connection" or "bad_reply"
---@field message string
---@field reasons wayfare.Reason[]
---@field reply? table all that the server sent
---@field edit_id? string of an edit that got no answer, so that it can safely be sent again
local Error = { __name = "wayfare.Error" }

function Error:__tostring() return self.code .. ": " .. self.message end
function Error.__concat(left, right) return tostring(left) .. tostring(right) end

---@param code string
---@param message string
---@return wayfare.Error
function errors.new(code, message)
  return setmetatable({ code = code, message = message, reasons = {} }, Error)
end

---@param reply table whose `ok` is false
---@return wayfare.Error
function errors.from_reply(reply)
  local given = reply.error
  if type(given) ~= "table" or type(given.code) ~= "string" or type(given.message) ~= "string" then
    return errors.new("bad_reply", "a failed reply lacks its code or message")
  end
  local err = errors.new(given.code, given.message)
  err.reasons, err.reply = given.reasons or {}, reply
  return err
end

---Tells a batch's failures from its answers.
---@param value any
---@return boolean
function errors.is_error(value) return getmetatable(value) == Error end

return errors
