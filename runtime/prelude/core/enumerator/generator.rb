# The sources behind Enumerator.new and Enumerator.produce.
class Enumerator::Generator
  include Enumerable

  def initialize(&block)
    Primitive.check_frozen(self)
    raise LocalJumpError, "no block given" unless block
    @__block = block
    self
  end

  def each(*args, &block)
    raise ArgumentError, "uninitialized generator" unless @__block
    @__block.call(Enumerator::Yielder.new(&block), *args)
  end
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
    value = @__initial.empty? ? @__step.call : @__initial[0]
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
