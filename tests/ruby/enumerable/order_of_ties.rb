numbers = (0...60).map { it * 37 % 61 }
p numbers.sort_by { it % 4 }
p numbers.sort_by { it % 4 / 2.0 }
p numbers.sort_by { (it % 4).to_s }
p numbers.sort { |a, b| a % 4 <=> b % 4 }
p numbers.min_by(5) { it % 4 }, numbers.max_by(7) { it % 9 }, numbers.minmax_by { it % 4 }
flip = 1
p numbers.sort { flip = -flip }.size
