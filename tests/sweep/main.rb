# Calls core methods with awkward arguments. Each call must return or raise. See docs/testing.md.
require_relative "calls"

module Sweep
  USAGE = "usage: main.rb SEED CALLS_PER_METHOD [PATTERN]"
  CPU_SECONDS = 3
  # A call that sleeps uses no CPU time.
  WAITING_SECONDS = 60

  def self.read_trail(reader, child)
    trail = "".b
    trail << reader.readpartial(4096) while IO.select([reader], nil, nil, WAITING_SECONDS)
    Process.kill(:KILL, child)
    trail
  rescue EOFError
    trail
  end

  # Makes the calls in a process of their own, and returns a report if that does not end well.
  def self.try(target, seed, count)
    calls = Enumerator.produce(Random.new(seed + target.label.sum), &:itself).lazy.map { target.call_from(it) }
    reader, writer = IO.pipe
    child = fork do
      $stderr.reopen(writer)
      Process.setrlimit(:CORE, 0)
      calls.first(count).each do |call|
        writer.syswrite("\0")
        Process.setrlimit(:CPU, Process.times.to_a.sum.ceil + CPU_SECONDS, Process.getrlimit(:CPU).last)
        call.perform
      end
      exit!(0)
    end
    writer.close
    trail = read_trail(reader, child)
    reader.close
    status = Process.wait2(child).last
    return if status.success?
    ending = status.signaled? ? "SIG#{Signal.signame(status.termsig)}" : "status #{status.exitstatus}"
    "#{target.label}: #{ending} #{trail[/[^\0]*\z/].split.join(" ")}\n  #{calls.first(trail.count("\0")).last}"
  end

  def self.main(seed = nil, count = nil, pattern = "")
    abort USAGE unless count
    $stdout.sync = true
    $VERBOSE = nil
    chosen = targets.select { it.label.match?(pattern) }
    Meddler.watch(nil)
    (ARGUMENTS.flatten + BLOCKS).each { Call.value_of(it) }
    failures = chosen.count { |target| try(target, Integer(seed), Integer(count))&.tap { puts it } }
    puts "#{chosen.size} methods, #{count} calls each, #{failures} failures"
    exit failures == 0
  end
end

# The heap takes its size from this limit at start-up, and a small one turns huge requests down quickly.
ADDRESS_SPACE = 4 << 30
if Process.getrlimit(:AS).first > ADDRESS_SPACE
  exec(File.readlink("/proc/self/exe"), __FILE__, *ARGV, rlimit_as: ADDRESS_SPACE)
end
Sweep.main(*ARGV)
