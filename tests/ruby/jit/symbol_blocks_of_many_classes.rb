# With more classes than are profiled, `&:name` is a general call. It finds what a call in the program would.
class Integer
  def to_s(*) = "integer"
end

class Range
  def to_s = "range"
end

KINDS = Array.new(5) do |index|
  Class.new do
    define_method(:to_s) { "kind #{"abcde"[index]}" }
    def inspect = "inspected"
    def size = 0.5
    def visit = block_given? ? yield : :alone
    def take(*rest) = rest
  end.new
end.freeze
LOUD = Class.new(String) { def upcase = "loud" }.new("text")
MIXED = [:a, nil, 2.5, 1, 1 << 70, 1..2, LOUD, *KINDS].freeze
TURNS = 20_000

module Refined
  using(Module.new { refine(Object) { def unheard_of = :refined } })

  def self.each_of(all) = all.map { yield it }
  def self.one(item) = yield(item)
end

def with_block(item, &named) = named.call(item) { :block }
def with_keywords(item, **none) = yield(item, **none)
def with_splat(*all) = yield(*all)
def through_send(item, &named) = named.send(:call, item, 1)
def outcomes = puts(Array.new(TURNS) { yield KINDS[it % 5] }.uniq.map { it.inspect.gsub(/\d+/, "") })

outcomes { MIXED.map(&:to_s) }
outcomes { KINDS.map(&:inspect) }
outcomes { [[], {}, "", :"", *KINDS].map(&:size).last }
outcomes { [:a, "b", LOUD].flat_map { [it] }.map(&:upcase) }
outcomes { MIXED.group_by(&:to_s).keys }
outcomes { MIXED.sort_by(&:to_s).first.to_s }
outcomes { with_block(it, &:visit) }
outcomes { with_keywords(it, &:take) }
outcomes { with_splat(it, :more, &:take) }
outcomes { through_send(it, &:take).size == 1 }
outcomes { MIXED.map(&:puts) rescue $!.class }

# Whatever a `yield` among refinements makes of the name, it does so throughout.
p Array.new(TURNS) { Refined.one(KINDS[it % 5], &:unheard_of) rescue $!.class }.uniq.size == 1
