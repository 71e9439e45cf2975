# Each call that can block lets other threads run, and ends for Thread#raise and Thread#kill.
def blocked(&)
  Thread.new(&).tap do |thread|
    thread.report_on_exception = false
    Thread.pass until thread.stop?
  end
end

def check(label, &call)
  raised = blocked(&call)
  raised.raise(ArgumentError, "stopped")
  outcome = begin
    raised.value
  rescue ArgumentError => error
    error.message
  end
  puts "#{label}: #{outcome}, #{blocked(&call).kill.join.status}"
end

path = "#{ENV.fetch("TMPDIR", "/tmp")}/tancho-blocking-#{Process.pid}"
File.mkfifo(path)
check("opening a FIFO to read") { File.open(path) }
check("opening a FIFO to write") { File.open(path, "w") }
File.unlink(path)

File.open(path, "w") do |holder|
  holder.flock(File::LOCK_EX)
  File.open(path) { |other| check("flock") { other.flock(File::LOCK_SH) } }
end
File.unlink(path)

IO.pipe do |reader, writer|
  check("read") { reader.read(1) }
  check("select") { IO.select([reader]) }
  check("wait_readable") { reader.wait_readable }
  check("write") { writer.write("x" * 1_000_000) }
end

IO.popen("cat", "w") { |child| check("waitpid") { Process.wait(child.pid) } }

%i[read wait_readable].each do |name|
  IO.pipe do |reader, _writer|
    waiting = Array.new(3) { blocked { reader.public_send(name) rescue $!.message } }
    reader.close
    p waiting.map(&:value).uniq
  end
end

IO.pipe do |reader, writer|
  trap("USR1") { writer.puts("from the trap") }
  main = Thread.current
  Thread.new { (Thread.pass until main.stop?) || Process.kill("USR1", Process.pid) }
  puts reader.gets
end
