def at(array, index) = array[index]
20.times { at([1, 2], 5) }
p at([1, 2], -1)
