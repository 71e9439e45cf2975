WORDS = %w[one two three four five]

def chains(n)
  [WORDS.each_with_index.map { |word, index| word.size + index + n }, WORDS.map.with_index(n) { |_, index| index },
   WORDS.each_cons(2).map { |a, b| a.size - b.size }, WORDS.each_slice(2).map(&:last), n.times.select(&:odd?).size]
end

def escaping(n) = WORDS.each_slice(n % 2 + 1).then { n > 290 ? it : it.size }

p (1..300).map { chains(it) }.last
last = (1..300).map { escaping(it) }.last
p last, last.next, last.size
