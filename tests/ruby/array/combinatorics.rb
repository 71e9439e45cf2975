%i[combination repeated_combination permutation repeated_permutation].each do |method|
  p((-1..4).map { |length| [1, 2, 3].send(method, length).size })
  p [1, 2, 3].send(method, 2).map(&:join)
end
p [1, 2].product([3], [4, 5])
