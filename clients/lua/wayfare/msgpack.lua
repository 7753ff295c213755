-- As much of msgpack as the protocol uses. Both directions raise an error for what they cannot take.
local msgpack = {}

local pack, unpack = string.pack, string.unpack
local MAX_DEPTH = 64

---Stands for nil where a table cannot hold one, as for an impassable terrain.
msgpack.null = setmetatable({}, { __name = "wayfare.null" })

local function head(size, short, short_limit, long)
  if size < short_limit then return pack("B", short + size) end
  if size < 0x10000 then return pack(">BI2", long, size) end
  return pack(">BI4", long + 1, size)
end

local function pack_number(number)
  if math.type(number) == "float" then return pack(">Bd", 0xcb, number) end
  if number >= -32 and number < 128 then return pack("b", number) end
  if number >= -0x8000 and number < 0x8000 then return pack(">Bi2", 0xd1, number) end
  return pack(">Bi8", 0xd3, number)
end

local write

local function write_table(out, value, depth)
  if depth > MAX_DEPTH then error("a table is nested too deeply, or holds itself", 0) end
  local count, named = 0, 0
  for key in pairs(value) do
    count = count + 1
    if type(key) == "string" then named = named + 1 end
  end
  if named > 0 then
    if named < count then error("a table mixes names with other keys", 0) end
    out[#out + 1] = head(count, 0x80, 16, 0xde)
    for key, item in pairs(value) do
      write(out, key, depth)
      write(out, item, depth + 1)
    end
    return
  end
  out[#out + 1] = head(count, 0x90, 16, 0xdc)
  for index = 1, count do
    if value[index] == nil then error(("a list has a hole at index %d"):format(index), 0) end
    write(out, value[index], depth + 1)
  end
end

function write(out, value, depth)
  local kind = type(value)
  if kind == "string" then
    out[#out + 1] = head(#value, 0xa0, 32, 0xda) .. value
  elseif kind == "number" then
    out[#out + 1] = pack_number(value)
  elseif kind == "boolean" then
    out[#out + 1] = value and "\xc3" or "\xc2"
  elseif rawequal(value, msgpack.null) then
    out[#out + 1] = "\xc0"
  elseif kind == "table" then
    write_table(out, value, depth)
  else
    error(("a %s cannot be sent"):format(kind), 0)
  end
end

---An empty table becomes a list, which the server also takes for a map.
---@param value any
---@return string
function msgpack.encode(value)
  local out = {}
  write(out, value, 1)
  return table.concat(out)
end

local SCALARS = {
  [0xca] = ">f", [0xcb] = ">d", [0xcc] = "B", [0xcd] = ">I2", [0xce] = ">I4",
  [0xd0] = "b", [0xd1] = ">i2", [0xd2] = ">i4", [0xd3] = ">i8",
  [0xc4] = "s1", [0xc5] = ">s2", [0xc6] = ">s4", [0xd9] = "s1", [0xda] = ">s2", [0xdb] = ">s4",
}

local read

-- Tables grow only as items are read, so a false count runs into the end of the bytes and costs nothing.
local function read_list(bytes, depth, count, at)
  local list = {}
  for index = 1, count do
    local item
    item, at = read(bytes, at, depth + 1)
    list[index] = item or false
  end
  return list, at
end

local function read_map(bytes, depth, count, at)
  local map = {}
  for _ = 1, count do
    local key
    key, at = read(bytes, at, depth + 1)
    if type(key) ~= "string" then error("a key is not text", 0) end
    map[key], at = read(bytes, at, depth + 1)
  end
  return map, at
end

function read(bytes, at, depth)
  local tag = bytes:byte(at)
  if not tag then error("it ends too soon", 0) end
  if depth > MAX_DEPTH then error("it is nested too deeply", 0) end
  at = at + 1
  if tag < 0x80 then return tag, at end
  if tag < 0x90 then return read_map(bytes, depth, tag - 0x80, at) end
  if tag < 0xa0 then return read_list(bytes, depth, tag - 0x90, at) end
  if tag < 0xc0 then return bytes:sub(at, at + tag - 0xa1), at + tag - 0xa0 end
  if tag >= 0xe0 then return tag - 0x100, at end
  if SCALARS[tag] then return unpack(SCALARS[tag], bytes, at) end
  if tag == 0xc0 then return nil, at end
  if tag == 0xc2 or tag == 0xc3 then return tag == 0xc3, at end
  if tag == 0xcf then
    local number = unpack(">i8", bytes, at)
    return number < 0 and number + 2.0 ^ 64 or number, at + 8
  end
  if tag < 0xdc then error(("the type 0x%02x is not used"):format(tag), 0) end
  return (tag < 0xde and read_list or read_map)(bytes, depth, unpack(tag % 2 == 0 and ">I2" or ">I4", bytes, at))
end

---A nil in a list becomes false, so that `#` and `ipairs` still work.
---@param bytes string
---@return any
function msgpack.decode(bytes)
  local value, at = read(bytes, 1, 1)
  if at ~= #bytes + 1 then error("it is not exactly one value", 0) end
  return value
end

return msgpack
