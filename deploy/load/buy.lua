-- A wrk script that buys one flash sale as many buyers, and counts the replies by their code.
-- Most refusals are HTTP 200, so wrk alone would count sold_out as a sale.
--
--   voucherd --config trial.yaml token 19900000000 --count 20000 > tokens.txt
--   wrk -t1 -c200 -d10s -s buy.lua https://shop.example.com/voucher-order/seckill/1 -- tokens.txt
--
-- NEVER aim it at the live books. Its orders are real, and its phones may be real people's.

local threads = {}

function setup(thread)
  -- wrk starts each thread before it tells of the next, so they cannot share the buyers out.
  assert(#threads == 0, "use -t1: several threads would send the same buyers")
  table.insert(threads, thread)
end

local purchases, sent = {}, 0
counts = {} -- global, so that done can read it from the thread

function init(args)
  local file = assert(args[1], "name the file of tokens after --")
  for line in assert(io.open(file)):lines() do
    local token = line:match("%S+")
    if token then
      table.insert(purchases, wrk.format("POST", nil, { Host = wrk.headers.Host, Authorization = token }, ""))
    end
  end
  assert(#purchases > 0, file .. " has no tokens")
end

-- Buyers take turns, and then ask again.
function request()
  sent = sent + 1
  return purchases[(sent - 1) % #purchases + 1]
end

function response(status, _, body)
  body = body or ""
  local code = body:match('^{"success":true') and "ok" or body:match('"code":"([%w_]+)"') or "http_" .. status
  counts[code] = (counts[code] or 0) + 1
end

function done()
  local totals, codes = threads[1]:get("counts"), {}
  for code in pairs(totals) do table.insert(codes, code) end
  table.sort(codes)
  print("Replies by code:")
  for _, code in ipairs(codes) do
    print(string.format("  %-18s %9d", code, totals[code]))
  end
end
