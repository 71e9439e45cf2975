partner = Fiber.new { |ball| loop { ball = Fiber.yield(ball + 1) } }
ball = 0
3_000_000.times { ball = partner.resume(ball) }
puts ball
