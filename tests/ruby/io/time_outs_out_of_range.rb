reader, writer = IO.pipe
writer << "ready"

def attempt
  yield
  :accepted
rescue RangeError, ArgumentError => error
  error.class
end

[0.5, 2**40, Float::INFINITY, 1e30, 2**70, -1].each do |timeout|
  p [attempt { IO.select([reader], nil, nil, timeout) }, attempt { reader.timeout = timeout }]
end
