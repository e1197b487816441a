-- For HttpRates. The arguments are a message with a %d for its id and one for a key, the highest key, and a token or nothing.
local message, keys
local id, complained = 0, false

function init(args)
  message, keys = args[1], tonumber(args[2])
  wrk.headers["Content-Type"] = "application/json"
  wrk.headers["Accept"] = "application/json, text/event-stream"
  wrk.headers["MCP-Protocol-Version"] = "2025-06-18"
  if args[3] ~= "" then
    wrk.headers["Authorization"] = "Bearer " .. args[3]
  end
end

function request()
  id = id + 1
  return wrk.format("POST", nil, nil, message:format(id, math.random(keys)))
end

function response(status, _, body)
  if not complained and (status ~= 200 or not body:find("Order ", 1, true)) then
    complained = true
    print("Wrong answer: " .. status .. " " .. body)
  end
end
