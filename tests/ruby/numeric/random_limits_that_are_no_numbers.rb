# An empty range has no choices, but one of Strings is refused.
def outcome
  yield.class
rescue ArgumentError, TypeError => error
  error.message
end

random = Random.new(1)
["a".."e", 2..1, 2.0...2.0, Time.at(0)..Time.at(9), false, nil].each do |limit|
  p [outcome { rand(limit) }, outcome { random.random_number(limit) }]
end
p outcome { (1..4).max(-2) }
