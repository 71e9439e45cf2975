growing = [1, 2]
p growing.map { |n| growing << n + 10 if n < 10; n }
shrinking = [1, 2, 3, 4]
p shrinking.reverse_each.map { |n| shrinking.clear; n }
numbers = [1, 2, 3, 4, 5]
numbers.reject! { |n| n == 4 ? break : n.odd? }
p numbers
sorted = [3, 1, 2]
p sorted.sort { |a, b| sorted.clear; a <=> b }
