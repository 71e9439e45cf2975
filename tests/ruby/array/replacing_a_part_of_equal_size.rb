long = (1..100).to_a
copy = long.dup
copy[3, 2] = %i[a b]
p long[2, 4], copy[2, 4]

list = [1, 2, 3]
list[0..-1] = list
list[1, 2] = list[0, 2]
list[2, 2] = %w[c d]
list[-4, 1] = [[0]]
list[6, 0] = []
p list

index = Object.new
index.define_singleton_method(:to_int) { list.freeze.size - 2 }
p((list[index, 2] = [8, 9])) rescue p $!.class
