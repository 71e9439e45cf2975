["(", ")", "[a", "[b-a]", "*", "\\", "(?<1>a)", '\k<x>', '\2', "(?<=a*)", '\p{Nothing}', '\xff', '\u12', "a{100001}",
 '(?<a>.)\1', "(?z)"].each do |source|
  Regexp.new(source)
rescue RegexpError => error
  puts error.message
end
