letters = %w[a b c d e]
p letters[1, 2], letters[-2..], letters[5, 1], letters[6, 1], letters[3..1], letters[(4..0).step(-2)]
p letters.values_at(0, -1, 3..6)
letters[1, 3] = "x"
letters[5..] = %w[y z]
p letters, letters.slice!(1..2), letters

whole = (1..100).to_a
part = whole[10..]
part[0] = :changed
whole.shift
p whole[9], part.first(2)
