p `echo hello`, $?.success?
p system("exit 3"), $?.exitstatus
p system("no-such-program-anywhere"), $?.exitstatus
p IO.popen([{ "WORD" => "bird" }, "sh", "-c", "echo $WORD >&2; pwd", { err: [:child, :out], chdir: "/" }], &:read)
IO.popen("cat", "r+") do |child|
  child.puts "round trip"
  child.close_write
  p child.read
end
pid = spawn("sleep", "10")
Process.kill(:TERM, pid)
p Process.wait2(pid)[1].termsig
