# Calls built-in methods with awkward arguments. Each call must return or raise. See docs/testing.md.
require_relative "agreement"
require_relative "departures"
require_relative "oracle"
require_relative "targets"

module Sweep
  USAGE = "usage: main.rb SEED CALLS_PER_METHOD [PATTERN] [--against=RUBY]"

  @departures = 0

  def self.crashes(calls)
    calls.zip(outcomes(calls)).filter_map { |call, outcome| "#{outcome.complaint}\n  #{call}" if Crash === outcome }
  end

  def self.differences(label, calls, oracle)
    calls.zip(outcomes(calls), oracle.outcomes(calls)).filter_map do |call, ours, theirs|
      next if Agreement.holds?(call, ours, theirs)
      if String === ours && Departures.include?(label, call, ours, theirs)
        @departures += 1
        next
      end
      "differs\n  #{call.to_s.b}\n  ours:   #{ours.to_s.b[0, 300]}\n  theirs: #{theirs.b[0, 300]}".b
    end
  end

  def self.try(target, seed, count, oracle)
    random = Random.new(seed + target.label.sum)
    calls = Enumerator.produce { target.call_from(random) }
    return crashes(calls.first(count)) unless oracle
    comparable = calls.first(count * 2).select { Oracle.is_comparable?(target.label, it) }
    differences(target.label, comparable.uniq.first(count), oracle)
  end

  def self.main(arguments)
    options, (seed, count, pattern) = arguments.partition { it.start_with?("--against=") }
    abort USAGE unless count
    $stdout.sync = true
    oracle = Oracle.new(options.last.delete_prefix("--against=")) if options.any?
    chosen = targets.select { it.label.match?(pattern || "") }
    failures = in_scratch_folder do
      chosen.count { |target| try(target, Integer(seed), Integer(count), oracle).each { puts "#{target.label}: #{it}" }.any? }
    end
    oracle&.close
    puts "#{@departures} calls depart from the other Ruby as departures.rb says" if oracle
    puts "#{chosen.size} methods, #{count} calls each, #{failures} failures"
    exit failures == 0
  end
end

Isolation.limit_address_space(4 << 30)
Sweep.main(ARGV)
