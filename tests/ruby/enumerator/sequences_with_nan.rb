# A sequence whose number of steps is NaN has no size, and yields nothing, but has first elements.
def outcome
  yield
rescue ArgumentError, RangeError => error
  error.message
end

nan, infinity = Float::NAN, Float::INFINITY
[[1, nan, 1], [-7r / 2, nan, 2r], [1.5, nan, -1], [1, nil, nan], [1, 5, nan], [nan, nil, 1], [nan, 5r, 0.5],
 [infinity, infinity, 1], [infinity, nil, 1], [-infinity, nil, -1], [1, nan, infinity]].each do |first, last, step|
  sequence = first.step(last, step)
  p [sequence, *[[:first], [:first, 0], [:first, 2], [:take, 2], [:size], [:last], [:last, 2]].map { |call| outcome { sequence.send(*call) } }]
end
p outcome { 1.step(nan).first(-1) }
