pattern = Regexp.new('^(a|a)*\1$', timeout: 0.05)
p Regexp.linear_time?(pattern)
begin
  pattern.match?("#{"a" * 100}!")
rescue Regexp::TimeoutError => error
  p error
end
p pattern.match?("aa")
