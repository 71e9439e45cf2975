ring = [1]
ring << ring
other = [1, [1]]
other[1] << other
p ring, ring == other, ring <=> other, ring.hash == other.hash, ring.flatten(1)
%i[flatten join].each do |method|
  ring.send(method)
rescue ArgumentError => error
  puts error.message
end

deep = 100_000.times.inject([]) { |inner, _| [inner] }
p deep.flatten
begin
  deep.inspect
rescue SystemStackError => error
  puts error.message
end
