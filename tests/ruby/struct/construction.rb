Point = Struct.new(:x, :y)
p Point.new(1), Point.new(y: 2), Point.new({ y: 2 }), Point[1, y: 2]
[-> { Point.new(1, 2, 3) }, -> { Point.new(z: 1) }].each do |attempt|
  attempt.call
rescue ArgumentError => error
  puts error.message
end

def origin = Point.new(0, 0)
p origin
Point.include(Module.new { def initialize(x, y) = super(x + 1, y + 1) })
p origin, { origin => :found }[origin]
