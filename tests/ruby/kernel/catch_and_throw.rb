result = catch(:outer) do
  catch(:inner) do
    throw :outer, 42
  ensure
    puts "left inner"
  end
  :not_reached
end
p result

catch(:stays_behind) do
  Fiber.new { throw :stays_behind, 1 }.resume
rescue UncaughtThrowError => error
  p [error.message, error.tag, error.value]
end
