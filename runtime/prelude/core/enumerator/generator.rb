# The sources behind Enumerator.new and Enumerator.produce.
class Enumerator::Generator
  include Enumerable

  def initialize(body = (no_body = true; nil), &block)
    Primitive.check_frozen(self)
    raise LocalJumpError, "no block given" if no_body && !block
    raise TypeError, "wrong argument type #{Primitive.class_of(body)} (expected Proc)" unless no_body || Proc === body
    @__block = body || block
    self
  end

  def each(*args, **keywords, &block)
    raise ArgumentError, "uninitialized generator" unless @__block
    yielder = block ? Enumerator::Yielder.new(&block) : yielder_without_block
    keywords.empty? ? @__block.call(yielder, *args) : @__block.call(yielder, *args, **keywords)
  end

  internal

  def yielder_without_block = Enumerator::Yielder.new { raise LocalJumpError, "no block given (yield)" }
end

class Enumerator::Yielder
  def initialize(&block)
    raise LocalJumpError, "no block given" unless block
    @__block = block
    self
  end

  def <<(value)
    raise ArgumentError, "uninitialized yielder" unless @__block
    @__block.call(value)
    self
  end

  def to_proc = method(:yield).to_proc
end

class Enumerator::Producer
  def each
    raise ArgumentError, "uninitialized producer" unless @__step
    value = @__initial.empty? ? @__step.call(nil) : @__initial[0]
    begin
      while true
        yield value
        value = @__step.call(value)
      end
    rescue StopIteration
      value
    end
  end
end
