# A constant that another thread is autoloading is waited for. After a fork, the child loads it itself.
$stdout.sync = true
path = "#{ENV.fetch("TMPDIR", "/tmp")}/tancho-autoload-#{Process.pid}.rb"
File.write(path, "$inside.push(1) && $resume.pop if Process.pid == #{Process.pid}\nLate = 17\n")
autoload :Late, path
$inside, $resume = Queue.new, Queue.new

loader = Thread.new { Late }
$inside.pop
waiter = Thread.new { Late + 1 }
Thread.pass until waiter.stop?
Process.wait(fork { p Late })
$resume << 1
p loader.value, waiter.value
File.unlink(path)
