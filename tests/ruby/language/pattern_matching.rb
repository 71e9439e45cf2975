def shape(value)
  case value
  in [] then :empty
  in [Integer => n] if n > 9 then :large
  in [*, :mark, after, *] then after
  in {name: String => name, **rest} then [name, rest]
  in nil | false then :falsy
  else :other
  end
end
p [[], [10], [1], [1, :mark, 2, 3], {name: "a", age: 3}, nil].map { shape(it) }

[-> { [1] => [_, _] }, -> { {a: 1} => {b:} }, -> { 1 => String }].each do |test|
  test.call
rescue NoMatchingPatternError => error
  puts "#{error.class}: #{error.message}"
end
