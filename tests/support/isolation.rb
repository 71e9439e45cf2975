# Runs steps that may crash or hang in a process of their own.
module Isolation
  CPU_SECONDS = 3
  # A step that sleeps uses no CPU time.
  WAITING_SECONDS = 60

  # The heap takes its size from this limit at start-up, and a small one turns huge requests down quickly.
  def self.limit_address_space(bytes)
    exec(File.readlink("/proc/self/exe"), $0, *ARGV, rlimit_as: bytes) if Process.getrlimit(:AS).first > bytes
  end

  # Yields each step. If one ends the process, gives its index and what happened.
  def self.first_failure(steps)
    reader, writer = IO.pipe
    child = fork do
      $stderr.reopen(writer)
      Process.setrlimit(:CORE, 0)
      steps.each do |step|
        writer.syswrite("\0")
        Process.setrlimit(:CPU, Process.times.to_a.sum.ceil + CPU_SECONDS, Process.getrlimit(:CPU).last)
        yield step
      end
      exit!(0)
    end
    writer.close
    trail = read_trail(reader, child)
    reader.close
    status = Process.wait2(child).last
    return if status.success?
    ending = status.signaled? ? "SIG#{Signal.signame(status.termsig)}" : "status #{status.exitstatus}"
    [trail.count("\0") - 1, "#{ending} #{trail.rpartition("\0").last.split.join(" ")}"]
  end

  def self.read_trail(reader, child)
    trail = "".b
    trail << reader.readpartial(4096) while IO.select([reader], nil, nil, WAITING_SECONDS)
    Process.kill(:KILL, child)
    trail
  rescue EOFError
    trail
  end
end
