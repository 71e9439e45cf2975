require "json"

def outcome
  yield
  :read
rescue SystemStackError, StandardError => error
  error.class
end

arrays = ->(depth) { "[" * depth + "1" + "]" * depth }
p [100, 101].map { |depth| outcome { JSON.parse(arrays[depth]) } }
p [1000, 1_000_000].map { |depth| outcome { JSON.parse(arrays[depth], max_nesting: false) } }

# Arrays, the values of variables, and the variables of symbols.
["[\x06", "I\"\x00\x06:\a@a", "I:\x06a\x06"].each do |opening|
  p outcome { Marshal.load("\x04\b#{opening * 1_000_000}0") }
end
p outcome { Marshal.load("\x04\b#{"[\x06" * 1000}0") }

[%w[( )], %w[(?: )], %w[(?= )], %w([ ])].each do |opening, closing|
  p [900, 100_000].map { |depth| outcome { Regexp.new("#{opening * depth}a#{closing * depth}").match?("a") } }
end
