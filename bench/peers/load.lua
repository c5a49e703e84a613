-- wrk -t1 -s load.lua URL -- BODY WANTED COUNT TOKEN...
-- Posts the JSON with each token in turn, and counts the replies that succeed and hold the text WANTED. It stops at
-- COUNT of them, unless that is 0. The last line printed is "good bad".

local requests, turn, wanted, count = {}, 0, nil, 0
good, bad = 0, 0

function init(args)
  wanted, count = args[2], tonumber(args[3])
  for at = 4, #args do
    local headers = { ["Content-Type"] = "application/json; charset=utf-8", Authorization = "Bearer " .. args[at] }
    requests[#requests + 1] = wrk.format("POST", nil, headers, args[1])
  end
end

function request()
  turn = turn % #requests + 1
  return requests[turn]
end

function response(status, _, body)
  if status < 300 and body:find(wanted, 1, true) then good = good + 1 else bad = bad + 1 end
  if count > 0 and good == count then
    print(good .. " " .. bad)
    os.exit(0)
  end
end

local only_thread
function setup(thread) only_thread = thread end
function done() print(only_thread:get("good") .. " " .. only_thread:get("bad")) end
