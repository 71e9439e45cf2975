class Base
  def take(*args, **keywords, &block) = [args, keywords, block&.call]
end

class Derived < Base
  def take(a, (b, c), d = a + 1, *rest, e, key: d * 2, **others)
    key += b
    super
  end

  def relay(...) = take(0, ...)
end

p Derived.new.take(1, [2, 3], 4)
p Derived.new.relay([5], 6, 7, 8, extra: 9) { :block }
p [[1, 2]].map { |a,| a }, [[1, 2]].map { _1 + _2 }, [[1, 2]].map { it }
