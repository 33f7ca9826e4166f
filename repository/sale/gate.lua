-- The gate: judges a batch of buyers of one sale.
--
-- KEYS[1]  the sale: lease, stock, shop, status, opens, closes, price
-- KEYS[2]  a mark for each buyer who was let through, and cursor and checked
-- ARGV     a new lease, now in ms, the lives of both keys in ms, the prices
--          that buyers named (as "2=8000,"), the era that ends the names
--          of cursor and checked, then the buyers
--
-- Whoever has a mark is referred to SQL without taking a unit. That answers a
-- winner who retries, and makes a replay of this script harmless. A buyer who
-- named another price, or an empty one for a further unit, takes no unit either,
-- so that nobody else hears "sold out" for a bid that SQL may refuse.

local lease, stock, shop, status, opens, closes, price =
  unpack(redis.call('HMGET', KEYS[1], 'lease', 'stock', 'shop', 'status', 'opens', 'closes', 'price'))
if not lease then
  redis.call('HSET', KEYS[1], 'lease', ARGV[1])
  redis.call('PEXPIRE', KEYS[1], ARGV[3])
  return {ARGV[1]}
end
if not stock then return {lease} end

local now, units, refusal = tonumber(ARGV[2]), 0, 'empty'
if status == '3' then refusal = 'withdrawn'
elseif status ~= '1' then refusal = 'paused'
elseif now < tonumber(opens) then refusal = 'early'
elseif now >= tonumber(closes) then refusal = 'late'
else units = tonumber(stock) end

local unitless = {}
for index, named in string.gmatch(ARGV[5], '(%d+)=(%d*)') do
  unitless[tonumber(index)] = price and named ~= price
end

local marks = redis.call('HMGET', KEYS[2], 'cursor' .. ARGV[6], 'checked' .. ARGV[6], unpack(ARGV, 7))
local checked = marks[2] == lease or ARGV[6] == 'outage' -- then the caller checks each refusal in SQL
local verdicts, fresh, seen, taken, cursor = {}, {}, {}, 0, ''
for i = 1, #ARGV - 6 do
  local buyer, verdict = ARGV[i + 6], 'r'
  if not marks[i + 2] and not seen[buyer] then
    if taken < units then
      if not unitless[i] then verdict, taken = 'a', taken + 1 end
    elseif checked then
      verdict = 'x'
    else
      -- Redis may have lost this buyer's mark, so a refusal could be a lie.
      cursor = marks[1] or '0'
    end
    if verdict ~= 'x' then
      seen[buyer] = true
      fresh[#fresh + 1] = buyer
      fresh[#fresh + 1] = '1'
    end
  end
  verdicts[i] = verdict
end

if taken > 0 then redis.call('HINCRBY', KEYS[1], 'stock', -taken) end
if #fresh > 0 then
  redis.call('HSET', KEYS[2], unpack(fresh))
  redis.call('PEXPIRE', KEYS[2], ARGV[4])
end
return {lease, shop, table.concat(verdicts), refusal, cursor}
