-- Makes the calls of failover_cases.py. Each message, either way, is msgpack after four bytes of length.
local msgpack = require "wayfare.msgpack"
local wayfare = require "wayfare"

local client = wayfare.client { ... }
for head in io.lines(nil, 4) do
  local request, timeout = table.unpack(msgpack.decode(io.read(((">I4"):unpack(head)))))
  local reply, err = client:with_timeout(timeout):call(request.op, request)
  io.write((">s4"):pack(msgpack.encode(reply or err))):flush()
end
