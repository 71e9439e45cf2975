# Currying, composing and describing Procs and Methods.
class Proc
  def curry(arity = nil) = Primitive::Callables.curry(self, Primitive::Callables.curry_arity(self, arity), lambda?, [])

  def >>(other) = Primitive::Callables.compose(self, Primitive::Callables.check_callable(other), lambda?)

  def <<(other) = Primitive::Callables.compose_after(self, other)
end

class Method
  def curry(arity = nil) = to_proc.curry(arity)

  def >>(other) = Primitive::Callables.compose(self, Primitive::Callables.check_callable(other), true)

  def <<(other) = Primitive::Callables.compose_after(self, other)

  def inspect = Primitive::Callables.describe(self)
  alias to_s inspect
end

class UnboundMethod
  def inspect = Primitive::Callables.describe(self)
  alias to_s inspect
end

module Primitive::Callables
  def self.check_callable(object)
    return object if Proc === object || Method === object || Primitive.responds_to?(object, :call, true)
    raise TypeError, "callable object is expected"
  end

  def self.compose_after(callable, first) = compose(check_callable(first), callable, !(Proc === first) || first.lambda?)

  def self.compose(first, second, strict)
    first = Primitive::Callables.kept(first)
    second = Primitive::Callables.kept(second)
    return ->(*args, **keywords, &block) { second.call(first.call(*args, **keywords, &block)) } if strict
    proc { |*args, **keywords, &block| second.call(first.call(*args, **keywords, &block)) }
  end

  def self.curry_arity(block, arity)
    return block.arity < 0 ? -block.arity - 1 : block.arity if arity.nil?
    arity = Primitive.to_long(arity)
    return arity unless block.lambda?
    kinds = block.parameters.map(&:first)
    least = block.arity < 0 ? -block.arity - 1 : block.arity
    most = kinds.count(:req) + kinds.count(:opt) + (kinds.intersect?(%i[key keyreq keyrest]) ? 1 : 0)
    most = nil if kinds.include?(:rest)
    return arity if arity >= least && (most.nil? || arity <= most)
    expected = most == least ? least : most ? "#{least}..#{most}" : "#{least}+"
    raise ArgumentError, "wrong number of arguments (given #{arity}, expected #{expected})"
  end

  def self.curry(block, arity, strict, given)
    return ->(*args, &passed) { Primitive::Callables.curry_step(block, arity, strict, given + args, passed) } if strict
    proc { |*args, &passed| Primitive::Callables.curry_step(block, arity, strict, given + args, passed) }
  end

  def self.curry_step(block, arity, strict, given, passed)
    return block.call(*given, &passed) if given.size >= arity
    Primitive::Warnings.warn("given block not used") if passed
    Primitive::Callables.curry(block, arity, strict, given)
  end

  def self.describe(method)
    original = "(#{method.original_name})" if method.name != method.original_name
    path, line = method.source_location
    place = " #{path}:#{line}" if path
    signature = Primitive::Callables.signature(method.parameters)
    "#<#{Primitive.class_of(method)}: #{qualifier(method)}#{method.name}#{original}(#{signature})#{place}>"
  end

  def self.signature(parameters)
    shown = parameters.map do |kind, name|
      case kind
      when :req then name || "_"
      when :opt then "#{name}=..."
      when :keyreq then "#{name}:"
      when :key then "#{name}: ..."
      when :rest then name == :* ? "*" : "*#{name}"
      when :keyrest then name == :** ? "**" : "**#{name}"
      when :block then name == :& ? "&" : "&#{name}"
      when :nokey then "**nil"
      end
    end
    shown[-3..] = "..." if shown.last(3) == %w[* ** &]
    shown.join(", ")
  end
end
