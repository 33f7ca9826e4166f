-- A wrk script. Its arguments: METHOD TOKENS COUNT END PATH...
--
-- It builds COUNT requests beforehand, so that sending one costs wrk little.
-- Request i has the ith token of the file TOKENS ("-" for none) and the next
-- PATH in turn; %d in a PATH becomes a number that no other request has.
-- END says what follows the last request: "again", "quit" or "fail".

local requests, sent, ending = {}, 0, nil

function init(args)
  local tokens = args[2] ~= '-' and io.lines(args[2]) or function() end
  ending = args[4]
  for i = 1, tonumber(args[3]) do
    local path = args[5 + i % (#args - 4)]:gsub('%%d', 10000000 + i)
    requests[i] = wrk.format(args[1], path, {Host = wrk.host, Authorization = tokens()}, args[1] == 'POST' and '' or nil)
  end
end

function request()
  sent = sent + 1
  if sent > #requests and ending == 'fail' then
    io.stderr:write('every buyer has ordered: run with more -buyers\n')
    os.exit(1)
  end
  -- The margin lets the last requests be answered.
  if sent > #requests + 1000 and ending == 'quit' then os.exit(0) end
  return requests[(sent - 1) % #requests + 1]
end

function done(summary, latency)
  local e = summary.errors
  print(string.format('RESULT %d %d %d %d %d', summary.requests, summary.duration,
    latency:percentile(50), latency:percentile(99), e.connect + e.read + e.write + e.status + e.timeout))
end
