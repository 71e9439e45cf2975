# Calls core methods with awkward arguments. Each call must return or raise. See docs/testing.md.
require_relative "../support/isolation"
require_relative "calls"

module Sweep
  USAGE = "usage: main.rb SEED CALLS_PER_METHOD [PATTERN]"

  # Makes the calls, and returns a report if that does not end well.
  def self.try(target, seed, count)
    random = Random.new(seed + target.label.sum)
    calls = Array.new(count) { target.call_from(random) }
    index, complaint = Isolation.first_failure(calls, &:perform)
    "#{target.label}: #{complaint}\n  #{calls[index]}" if index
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

Isolation.limit_address_space(4 << 30)
Sweep.main(*ARGV)
