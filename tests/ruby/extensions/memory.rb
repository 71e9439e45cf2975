require_relative "support"
require compile("memory")
$stdout.sync = true

def churn = 40_000.times { "garbage #{it}" * 3 }

puts "-- strings"
text = +""
p((1..300).all? { |length| c_length(text << "x") == length && c_length(text.dup.chop!) == length - 1 })
long = "y" * 5000
copy = long.dup
p poke(copy, 0xff).valid_encoding?, long.valid_encoding?, long[0], poke(copy, "z").ascii_only?
p stays_put(long.dup) { [it.dup, it[1..], GC.start] }, alphabet(30), alphabet(70_000)[-4..]
p %w[UTF-8 UTF-16BE UTF-32LE].map { end_line("é".encode(it)).bytes }
failure { poke("frozen".freeze, 1) }
failure { checked_length("a\0b") }
failure { checked_length(1) }

puts "-- objects that only C refers to"
boxes, array = [false, true].map { Box.make(it) }, Array.new(4)
4.times { GC.start }
3.times do |turn|
  boxes.each { it.store("young #{turn}") }
  churn
  p boxes.map { open_box(it) }
end
p fill(array) { churn && "item #{it}" }.tap { churn }
failure { open_box("text") }
failure { Box.new }

puts "-- destructors"
1000.times { Box.make(it.odd?) }
3.times { GC.start }
p freed_counts.map { it > 450 }

puts "-- tables and types"
p table(9), table(2000).last(3)
samples = [nil, true, false, 1, 2**70, 1.5, 1e300, :a, "", [], {}, Object.new, Class, Kernel, //, 1..2, 1r, 1i, $stdin,
           Struct.new(:a).new, "a".match(/a/), Time.now, proc {}, boxes[0], RuntimeError.new, Set.new, File.stat(".")]
p samples.map { type_of(it) }, [0, 1, 2].map { member(3...4, it) }, member(Struct.new(:a, :b).new(5, 6), -1)
p errno_after_allocating(20_000) == Errno::EDOM::Errno
leave_note
at_exit { puts "at_exit" }
