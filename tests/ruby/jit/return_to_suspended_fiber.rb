def suspend = ($escape = proc { return 3 }; Fiber.yield)
Fiber.new { suspend }.resume
begin
  $escape.call
rescue LocalJumpError => error
  p error.class
end
