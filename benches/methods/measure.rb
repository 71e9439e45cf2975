# Prints the nanoseconds that each call in `subjects` takes, at a usual size and at ten times that.
#
# A subject is a set-up, a line "---", and calls, with " | " between those on one line. The set-up scales by `n`.

SIZES = [20, 200].freeze
BATCH_NANOSECONDS = 500_000
BATCHES = 3

def now = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID, :nanosecond)

def time_batch(repeat, count)
  start = now
  repeat.call(count)
  now - start
end

def time_call(scope, call)
  repeat = scope.eval("->(left) { ($result = (#{call}); left -= 1) while left > 0 }")
  repeat.call(1)
  count = 1
  count *= 2 while time_batch(repeat, count) < BATCH_NANOSECONDS || time_batch(repeat, count) < BATCH_NANOSECONDS
  Array.new(BATCHES) { time_batch(repeat, count) }.min.fdiv(count)
end

def scope_of_size(n) = Object.new.instance_eval { binding }

pattern = Regexp.new(ARGV.first.to_s)
Dir.glob("#{__dir__}/subjects/*.txt").each do |path|
  subject = File.basename(path, ".txt")
  setup, list = File.read(path, encoding: "UTF-8").split("\n---\n")
  calls = list.split(/\n+| \| /).select { "#{subject}: #{it}".match?(pattern) }
  next if calls.empty?
  scopes = SIZES.map { |n| scope_of_size(n).tap { it.eval(setup) } }
  calls.each do |call|
    puts ["#{subject}: #{call}", *scopes.map { time_call(it, call) }].join("\t")
  rescue StandardError, ScriptError => error
    warn "#{subject}: #{call}: #{error.class}: #{error.message[0, 200]}"
  end
end
