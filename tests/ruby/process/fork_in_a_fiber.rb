# The fiber that forks is the child's first: others come back to it, and the child ends with it.
$stdout.sync = true
pid = Fiber.new do
  fork.tap { |child| p Fiber.new { :transferred }.transfer unless child }
end.resume
p Process.wait2(pid).last.exitstatus
