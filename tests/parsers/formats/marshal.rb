require "bigdecimal"
require "date"
require "stringio"

module Parsers
  Row = Struct.new(:a, :b)
  Point = Data.define(:x)
  Text = Class.new(String)
  Mark = Module.new

  class Plain
    def initialize(field) = @field = field
    def inspect = "#<Plain #{@field.inspect}>"
  end

  LEAVES = [
    nil, true, 0, -129, 2**30, -2**70, 1.5, Float::NAN, "a", "é", "a".encode("UTF-16LE"), "\xff".b, :a, :é, /a+/i,
    1..2, 1r / 3, 2i, String, Mark, Text.new("b"), Encoding::BINARY, Time.at(0, 1r / 3, in: "+01:00"),
    Time.utc(99_999), Date.new(2000), DateTime.new(2000, 1, 2, 3), BigDecimal("1.5"), KeyError.new("a"),
    (+"c").extend(Mark)
  ].freeze

  def self.object(random, depth)
    inner = -> { object(random, depth - 1) }
    case depth == 0 ? nil : random.rand(12)
    when 0, 1 then Array.new(random.rand(4)) { inner.call }
    when 2 then ([inner.call] * 2).tap { it << it }
    when 3 then { inner.call => inner.call }
    when 4 then Hash.new(inner.call).compare_by_identity
    when 5 then Row.new(inner.call, inner.call)
    when 6 then Point.new([inner.call])
    when 7 then Plain.new(inner.call)
    when 8 then Set[inner.call]
    else LEAVES.sample(random:)
    end
  end

  classes = %w[
    Object Array Hash String Regexp Range Set Time Date Rational Complex Integer Symbol Proc Class Module Struct Random
    RuntimeError NameError SystemCallError Enumerator MatchData Binding Encoding BigDecimal Comparable Parsers::Row
  ]
  names = %w[E K encoding excl begin end mesg bt cause offset zone year nano_num nano_den submicro @hash @a a]
  symbols = (classes + names).map { ":#{(it.size + 5).chr}#{it}" }
  lengths = ["\x00", "\x06", "\xfa", "\x04\xff\xff\xff\x7f", "\x04\xff\xff\xff\xff", "\xfc\0\0\0\0"].map(&:b)
  counted, named = %w(i l+ f " / [ { } @ ; :).product(lengths), %w[o u U S C e d].product(symbols)
  tokens = %w[0 T F I] + symbols + (counted + named).map(&:join)
  refusals = [
    ArgumentError, TypeError, EOFError, RangeError, RegexpError, EncodingError, RuntimeError,
    ZeroDivisionError, SystemStackError
  ]

  Format.define("marshal", generator: -> { Marshal.dump(object(it, 3)) }, tokens:, refusals:) do |bytes|
    loaded = Marshal.load(bytes.bytesize.even? ? bytes : StringIO.new(bytes), freeze: bytes.bytesize % 3 == 0)
    # A damaged object shows when it is used.
    Marshal.dump(loaded)
    loaded.inspect.b.gsub(/0x\h+/n, "")
  end
end
