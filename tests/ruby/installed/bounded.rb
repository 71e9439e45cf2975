# Runs the block in a child process, so that a test of something that may hang reports it and goes on.
def bounded(label)
  pid = fork do
    puts "#{label}: #{yield.inspect}"
    exit!(0)
  end
  waiter = Process.detach(pid)
  return if waiter.join(3)

  Process.kill(:KILL, pid)
  waiter.join
  puts "#{label}: stuck"
end
