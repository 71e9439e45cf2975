require "io/console"
require "pty"

PTY.open do |master, slave|
  p [master.class, slave.class, slave.tty?, master.sync, slave.ttyname == slave.path, File.stat(slave.path).mode & 0o777]
  slave.winsize = [24, 100]
  slave.puts "cooked"
  slave.raw { it.puts "raw" }
  p master.gets, master.gets, master.winsize, slave.echo?, slave.noecho(&:echo?), slave.getch(min: 0)
  slave.raw!
  master.write("k")
  p slave.getch
end

# The child leads a session, and the terminal is its controlling one.
reader, writer, pid = PTY.spawn({ "WORD" => "hello" }, "sh", "-c", 'read name; echo "$WORD $name" > /dev/tty; exit 3')
p Process.getsid(pid) == pid, PTY.check(pid)
writer.puts "you"
p reader.gets, reader.gets
begin
  sleep 0.01 until PTY.check(pid, true)
rescue PTY::ChildExited => error
  p error.status.exitstatus, error.message.sub(/\d+/, "PID")
end

p(PTY.spawn("echo block") { |output, _, child| p output.gets; Process.wait(child) })
begin
  PTY.spawn("/no/such/program")
rescue SystemCallError => error
  p error.class
end
