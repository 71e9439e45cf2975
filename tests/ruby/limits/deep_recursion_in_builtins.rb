DEPTH = 300_000
left, right = Array.new(2) { DEPTH.times.inject([]) { |inner, _| [inner] } }
def endless = endless + 1

attempts = lambda do
  [
    -> { left.inspect }, -> { left.hash }, -> { left == right }, -> { left <=> right }, -> { left.join },
    -> { Marshal.dump(left) }, -> { Marshal.load("\4\b#{"[\6" * DEPTH}0") }, -> { endless }
  ].map do
    it.call
    :returned
  rescue SystemStackError => error
    error.class
  end.tally
end
p Fiber.new(&attempts).resume, Thread.new(&attempts).value
