a, b = 1, 2
a, b = b, a
p [a, b]
first, (second, *inner), *middle, last = 1, [2, 3, 4], 5, 6, 7
p [first, second, inner, middle, last]
head, *, tail = [1]
p [head, tail]
cells, index = [0, 0], 0
index, cells[index] = 1, 9
p cells
p((x, y = 5))
