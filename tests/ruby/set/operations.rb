small, large = Set[2, 1], Set[1, 2, 3]
p small | [4], large - small, large & [3, 1], small ^ large, small < large, small == Set[1, 2], small.hash == Set[1, 2].hash
p Set[1, 2, 4, 5].divide { |a, b| (a - b).abs == 1 }, Set[Set[1], 2].flatten

class Words < Set
  def add(word) = super(word.downcase)
end
p Words.new(%w[A a B])
