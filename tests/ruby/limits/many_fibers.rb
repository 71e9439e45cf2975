fibers = Array.new(10_000) { |index| Fiber.new { Fiber.yield; index }.tap(&:resume) }
p fibers.sum(&:resume)
