# What every generated program starts with.
require "coverage"

def run_program(source)
  is_covered = source.include?("Coverage")
  Coverage.setup(eval: true, lines: true, branches: true) if is_covered
  eval(source, TOPLEVEL_BINDING.dup, "program.rb")
  p Coverage.peek_result.fetch("program.rb").then { [it.fetch(:lines), it.fetch(:branches).values.map(&:values)] } if is_covered
rescue Exception => error
  puts "uncaught #{error.class}"
end

# The fuzzer compiles the extension once for its own engine.
def extension_path = ENV.fetch("FUZZ_EXTENSION_#{RUBY_ENGINE}") { require_relative "../ruby/extensions/support"; compile("calls") }

LIMIT = 6
TABLE = [2, 7, 1, 8].freeze
Trouble = Class.new(StandardError)
Marker = Module.new
Pair = Struct.new(:left, :right)
Span = Data.define(:from, :to)
total = 0
COUNTER = ->(n) { total = (total + n) % 1000 }
Thread.report_on_exception = false
$log = []
$count = 0
$ticker = Fiber.new { 1.step { Fiber.yield(it) } }

class Point
  attr_accessor :x, :y, :tag

  @@tally = 0
  def self.tally(n) = @@tally = (@@tally + n) % 100

  def initialize(x, y)
    @x = x
    @y = y
  end

  def +(other) = Point.new(@x + other.x, y + other.y)
  def norm = @x + @y
  def scaled(factor) = self.class.new(x * factor, y)
  def move(step) = @x += step
  def visit = yield(@x, @y)
  def gap(other) = @x - other.hidden
  def to_a = [@x, @y]
  def deconstruct = to_a
  def deconstruct_keys(_) = { x:, y: }
  def inspect = "#{self.class}(#{@x}, #{@y}, #{@tag.inspect})"

  protected

  def hidden = @y
end

class Pixel < Point
  include Marker

  def initialize(x, y)
    @tag = :pixel
    super
  end

  def norm = super - 1
end

# More classes than a call site holds, which share their methods.
class Shape
  attr_reader :sides

  def initialize(sides) = @sides = sides
  def area(n) = n + sides
end

class Polygon < Shape
  include Module.new { def area(n) = super * 2 }
end

SHAPES = Array.new(7) { Class.new(Polygon).new(it) }.freeze

# As many classes, each with a method of its own.
GEARS = Array.new(7) { |teeth| Class.new { class_eval "def turn(n) = n + #{teeth}; def stop(n) = n - #{teeth}" }.new }.freeze

class Contrary
  def ! = true
  def nil? = true
end

# Objects of every representation, for the questions that any object answers.
ASSORTED = [nil, false, true, 1, 1 << 70, 2.5, 1e300, :left, "text", [], {}, Point, Pixel.new(1, 2), *SHAPES].freeze
CONTRARY = Contrary.new
TEXTS = ["plain", "é".encode("ISO-8859-1"), "é", "\xFF".b, "\xFF", "あ".encode("EUC-JP"), "a".encode("UTF-16LE")].freeze

# One key in many positions, behind deleted entries, and missing.
SETTINGS = [
  { left: 1, by: 2 }, { by: 3, left: 4 }, { gone: 0, left: 5 }.tap { it.delete(:gone) }, Hash.new(6), Hash.new { |_, key| key.size },
  (1..20).to_h { [it, it] }.merge(left: 7), { left: 8 }.compare_by_identity, { "left" => 9, Pair.new(1, 2) => 10 }
].freeze

# Instance variables of objects that have no fields of their own.
module Leveled
  attr_accessor :level

  def raised(n) = @level = (@level || 0) + (n & 7)
end
LEVELED = [Class.new, Module.new, +"text", [], {}, Trouble.new].each { it.extend(Leveled) }.freeze

module Refined
  REFINEMENT = Module.new do
    refine(Integer) { def abs = super + 1 }
    refine(Point) { def norm = super * 2 }
  end
  using REFINEMENT

  def self.abs(n) = n.abs
  def self.norm(point) = point.norm
  def self.each_abs(all) = all.map(&:abs)
end

# Its last field does not fit in the object's own cell.
class Wide
  attr_accessor :last_field

  def initialize
    80.times { instance_variable_set("@field#{it}", it) }
    @last_field = 1
  end
end

class Base
  WIDE = Wide.new

  def initialize
    @count = 1
    @ratio = 0.5
    @any = nil
    @array = Array.new(20) { it }
    @string = +"a string that is long enough to be shared"
    @point = Point.new(5, 6)
    @hash = { 0 => 1 }
    @proc = ->(n) { n + 1 }
  end

  def twice(n) = n + n
  def checked(n) = n.odd? ? raise(Trouble) : n
  def last_group(&block) = block.binding.eval("$1")
  def relay(n) = yield(n)
  def forwarding(...) = relay(...)
  def spread(*all) = yield(*all)
  def wide = WIDE
  def capture(&block) = block
  def poke(&block) = block.binding.local_variable_set(:c, 41)
  def optional(n, m = n + 1) = n - m
  def gather(first, *others) = first + others.size + (others.last || 0)
  def rest(*all) = all
  def keywords(n, by:, plus: 2) = n - by + plus
  def options(n = 0, **all) = all[:left] - all.size + n
  def left_and_rest(n, left:, **rest) = n - left + rest.size
  def forwarding_keywords(...) = left_and_rest(...)
  def positional_options(n, all = {}) = n - all[:left]
  def countdown(n, sum) = n > 0 ? countdown(n - 1, sum + n) : sum
  def method_missing(name, *arguments) = name == :absent ? arguments[0] : super
  define_method(:defined_by_block) { |n| n - @count }

  def native = $native ||= (require extension_path; Calls.new)

  # Compiled code cannot see into this, so a jump out of the block comes out of a call.
  def opaque(n, &block) = method(:relay).call(n, &block)

  def guarded(n)
    yield n
  ensure
    $count += 1
  end

  # The call is one that compiled code cannot see into, so that its caller is still compiled when the fuse ends.
  def tick = method(:burn_fuse).call

  def burn_fuse
    disturb if ($fuse -= 1) == 0
  end

  def summary(result)
    log, $log = $log, []
    [result, log, $count, @count, @ratio, @any, @point, @hash, @string, @array].inspect
  end
end
