# A `send` that has met a few names calls each directly, and still obeys every other name and change.
def apply(left, operator, right) = left.send(operator, right)
def settled = Array.new(30_000) { yield rescue $!.class }.uniq

p settled { %i[+ - * /].map { apply(12, it, 4) } }
p settled { [apply(12, :%, 5), apply(12, "+", 1), apply(12, :+, 0.5), apply(1 << 62, :*, 4), apply("a", :+, "b")] }
p settled { apply(12, :/, 0) }, settled { apply(12, :absent, 0) }, settled { apply(12, nil, 0) }

class Meter
  attr_accessor :level

  def initialize = @level = 1
  def scaled(by: 2) = level * by
  def each_step = yield(level)
  def read(name, **options, &) = send(name, **options, &)
  def reflect(name) = (secret = level; send(name, "secret"))

  private

  def hidden = :hidden
  def itself_again(text) = text
end

meter = Meter.new
read_all = -> { [meter.read(:level), meter.read(:scaled, by: 3), meter.read(:each_step) { it + 1 }, meter.read(:hidden)] }
{
  nothing: -> {},
  redefined: -> { Meter.class_eval { def hidden = :changed } },
  singleton: -> { meter.define_singleton_method(:level) { 10 } },
  removed: -> { Meter.remove_method(:scaled) },
  missing: -> { Meter.class_eval { def method_missing(name, **) = name } }
}.each { |name, change| change.call.then { p [name, settled(&read_all)] } }
p settled { [meter.reflect(:itself_again), meter.reflect(:eval)] }
