-- Makes the changes that `edit` takes, which spares writing `do`, a reserved word. Any of them may have a `lifetime`.

---@alias wayfare.ChangeMaker fun(name: string, keys?: table): table

---@param verb string
---@return wayfare.ChangeMaker
local function maker(verb)
  return function(name, keys)
    local change = {}
    for key, value in pairs(keys or {}) do change[key] = value end
    change["do"], change.name = verb, name
    return change
  end
end

return {
  block = maker "block",
  unblock = maker "unblock",
  clear = maker "clear",
  set_terrain = maker "set_terrain",
  restore = maker "restore",
  close_link = maker "close_link",
  open_link = maker "open_link",
  add_link = maker "add_link",
  remove_link = maker "remove_link",
  add_instance = maker "add_instance",
  remove_instance = maker "remove_instance",
}
