# Minor collections pass over a fiber that has not run since the last one.
def churn = 20_000.times { |n| [n, n.to_s] }

fibers = Array.new(20) do |number|
  Fiber.new do
    queue = Queue.new
    holder = Class.new
    total = Array.new(5) do |turn|
      text = "fiber #{number}, turn #{turn}"
      pair = [text.dup, { turn => text.upcase }]
      holder.class_eval do
        Fiber.yield
        const_set(:"TURN#{turn}", [pair])
      end
      queue << "#{text}!"
      [text, pair].sort_by { Fiber.yield || it.to_s }
    end
    [total, holder.constants.sort.map { holder.const_get(it) }, Array.new(5) { queue.pop }].inspect
  end
end

results = nil
16.times do |round|
  results = fibers.map(&:resume)
  round % 5 == 4 ? GC.start : 2.times { churn }
end
puts results.last
p results.sum(&:sum)
