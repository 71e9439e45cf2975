# `price` and `total` change from Integer to Float once their loops have been compiled.
def total_price(prices)
  total = 0
  prices.each do |price|
    total += price
  end
  total
end

def drift(turns)
  total = 0
  turn = 0
  while turn < turns
    total += turn
    total = total.to_f if turn == turns / 2
    turn += 1
  end
  total
end

prices = (1..1000).to_a
500.times { total_price(prices) }
prices[500] = 9.99
2000.times { total_price(prices) }
puts total_price(prices).round(2), drift(4_000_000).round(-6)
