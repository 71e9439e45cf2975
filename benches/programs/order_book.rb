# A stock exchange's matching engine, fed with random limit orders and cancellations.

Trade = Struct.new(:symbol, :price, :quantity, :buyer, :seller)

class Order
  attr_reader :id, :trader, :side, :price
  attr_accessor :quantity

  def initialize(id:, trader:, side:, price:, quantity:)
    @id = id
    @trader = trader
    @side = side
    @price = price
    @quantity = quantity
  end

  def buy? = side == :buy
  def filled? = quantity.zero?
  def accepts?(offer) = buy? ? offer <= price : offer >= price
end

class Ladder
  def initialize(&rank)
    @rank = rank
    @prices = []
    @queues = {}
  end

  def best = @queues[@prices.first]&.first

  def add(order)
    unless @queues.key?(order.price)
      index = @prices.bsearch_index { |price| @rank.call(price) > @rank.call(order.price) }
      @prices.insert(index || @prices.size, order.price)
    end
    (@queues[order.price] ||= []) << order
  end

  def remove(order)
    queue = @queues[order.price] or return
    queue.delete(order)
    return unless queue.empty?
    @queues.delete(order.price)
    @prices.delete(order.price)
  end

  def depth = @queues.values.sum { |queue| queue.sum(&:quantity) }
end

class Book
  def initialize(symbol)
    @symbol = symbol
    @sides = { buy: Ladder.new { |price| -price }, sell: Ladder.new { |price| price } }
  end

  def submit(order)
    opposite = @sides[order.buy? ? :sell : :buy]
    while !order.filled? && (resting = opposite.best) && order.accepts?(resting.price)
      quantity = [order.quantity, resting.quantity].min
      [order, resting].each { |party| party.quantity -= quantity }
      buyer, seller = order.buy? ? [order, resting] : [resting, order]
      yield Trade.new(@symbol, resting.price, quantity, buyer.trader, seller.trader)
      opposite.remove(resting) if resting.filled?
    end
    @sides[order.side].add(order) unless order.filled?
  end

  def cancel(order) = @sides[order.side].remove(order)
  def depth = @sides.transform_values(&:depth)
end

random = Random.new(5)
symbols = %w[ACME BOLT CRANE DYNA EMBER]
traders = Array.new(40) { |index| "trader#{index}" }
books = symbols.to_h { |symbol| [symbol, Book.new(symbol)] }
cash = Hash.new(0)
trades = []
recent = []

300_000.times do |id|
  book = books[symbols[random.rand(symbols.size)]]
  side = random.rand < 0.5 ? :buy : :sell
  order = Order.new(id:, trader: traders[random.rand(traders.size)], side:, price: 1000 + random.rand(-20..20),
                    quantity: random.rand(1..100))
  book.submit(order) do |trade|
    trades << trade
    cash[trade.buyer] -= trade.price * trade.quantity
    cash[trade.seller] += trade.price * trade.quantity
  end
  recent << [book, order]
  next if recent.size < 2000
  old_book, old_order = recent.shift
  old_book.cancel(old_order) unless old_order.filled?
end

trades.group_by(&:symbol).sort.each do |symbol, own|
  volume = own.sum(&:quantity)
  average = own.sum { |trade| trade.price * trade.quantity }.fdiv(volume)
  puts "#{symbol}: #{own.size} trades, #{volume} shares at #{average.round(3)}, resting #{books[symbol].depth}"
end
cash.max_by(3) { |_, amount| amount }.each { |trader, amount| puts "#{trader} #{amount}" }
