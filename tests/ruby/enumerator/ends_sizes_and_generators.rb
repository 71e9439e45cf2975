def attempt
  p yield
rescue StandardError, SyntaxError => error
  puts "#{error.class}: #{error.message}"
end

numbers = [].each
first = (numbers.next rescue $!)
second = (numbers.next rescue $!)
p second.cause.equal?(first), second.equal?(first)

unknown = Enumerator.new {}
p Enumerator.product(1.., unknown).size, Enumerator.product(unknown, 1..).size
attempt { [].each.cycle("twice").size }
attempt { ([1].each + [2]).next }
attempt { Enumerator::Generator.new(proc { |out, by:| out << by }).each(by: 4) { p it }.class }
