class Shape
  def area(scale, unit = :cm, *rest, exact:, **options, &block) = :shape
end

class Square < Shape
  def area(*) = [:square, __method__, __callee__]
  alias surface area
end

surface = Square.new.method(:surface)
p surface.call, surface.name, surface.original_name, surface.owner
inherited = surface.super_method
p inherited.owner, inherited.arity, inherited.parameters
p inherited.unbind.bind_call(Square.new, 1, exact: true)
p (1.method(:+) >> ->(number) { number * 10 }).call(2)
p ->(a, b, c) { a + b + c }.curry[1][2][3]
