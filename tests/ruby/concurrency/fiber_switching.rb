doubler = Fiber.new do |number|
  loop { number = Fiber.yield(number * 2) }
rescue IOError => error
  error.message
end
p doubler.resume(1), doubler.resume(5), doubler.raise(IOError, "enough"), doubler.alive?

sleeper = Fiber.new do
  Fiber.yield
ensure
  puts "cleaned up"
end
sleeper.resume
sleeper.kill

[-> { sleeper.resume }, -> { Fiber.yield }, -> { Fiber.current.resume }].each do |mistake|
  mistake.call
rescue FiberError => error
  puts error.message
end
