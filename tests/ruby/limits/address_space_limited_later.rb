# A program that caps its own address space can still start threads and fibers, and grow its heap.
Process.wait(fork do
  Process.setrlimit(:AS, 3 << 30)
  p Thread.new { 1 }.value, Fiber.new { 2 }.resume, Array.new(200_000) { [it] }.size
end)
