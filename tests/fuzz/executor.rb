# Runs the programs on standard input, each in a process of its own, so that none disturbs the next.
# Programs are separated by a NUL byte, and so are their outputs.
CPU_SECONDS = Integer(ARGV.shift)

programs = $stdin.read.force_encoding("UTF-8").split("\0")
$stderr.reopen($stdout)
$VERBOSE = nil
require_relative "support"

# What all programs run is compiled once, here.
30.times { Base.new.summary([0.5, 1 << 70]) }

until programs.empty?
  source = programs.shift
  child = fork do
    Process.setrlimit(:CPU, CPU_SECONDS)
    Process.setrlimit(:CORE, 0)
    run_program(source)
    $stdout.flush
    exit!(0)
  end
  status = Process.wait2(child).last
  puts "died: #{status.termsig || status.exitstatus}" unless status.success?
  print ".\0"
  $stdout.flush
end
