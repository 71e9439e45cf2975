Point = Struct.new(:x, :y)
Size = Data.define(:width)
class Tagged < Array; end

shared = "shared"
[[nil, true, -129, 2**30, -2**70], [1.5, 100.0, 1e-7, -0.0], [:a, :é, :a], [shared, shared, "\xff".b], /a+/i, 1...3,
 { a: 1 }.compare_by_identity, Hash.new(7), Point.new(1, 2), Size.new(3), Tagged[1], Comparable, 2r, 3i,
 Set[1], ArgumentError.new("wrong")].each do |object|
  bytes = Marshal.dump(object)
  p bytes, Marshal.load(bytes)
end

cycle = []
copy = Marshal.load(Marshal.dump(cycle << cycle))
p copy[0].equal?(copy)
