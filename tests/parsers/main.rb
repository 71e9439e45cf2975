# Gives damaged input to Tancho's parsers. Each must give a value or a fitting exception. See docs/testing.md.
require_relative "../support/isolation"
require_relative "format"
Dir["#{__dir__}/formats/*.rb"].each { require it }

module Parsers
  USAGE = "usage: main.rb [--print] SEED INPUTS_PER_FORMAT [PATTERN]"
  BATCH = 1000

  def self.report(format, input, complaint)
    puts "#{format.name}: #{complaint}", "  #{input.map(&:dump).join(", ")[0, 2000]}"
  end

  # How many batches had an input that went wrong.
  def self.try(format, seeds, prints)
    seeds.each_slice(BATCH).count do |batch|
      index, complaint = Isolation.first_failure(batch) do |seed|
        input = format.input(seed)
        outcome = format.outcome(input)
        puts "#{format.name} #{seed} #{input.inspect[0, 300]} => #{outcome.inspect[0, 300].dump}" if prints
      end
      report(format, format.input(batch[index]), "seed #{batch[index]}, #{complaint}") if index
      index
    end
  end

  def self.main(*arguments)
    prints = arguments.delete("--print")
    seed, count, pattern = arguments
    abort USAGE unless count
    $stdout.sync = true
    $VERBOSE = nil
    first = Integer(seed) << 32
    chosen = Format.all.select { it.name.match?(pattern.to_s) }
    failures = chosen.sum { try(it, first...first + Integer(count), prints) }
    puts "#{chosen.size} formats, #{count} inputs each, #{failures} failures"
    exit failures == 0
  end
end

Isolation.limit_address_space(2 << 30)
Parsers.main(*ARGV)
