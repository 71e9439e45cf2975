p(/^(a|a)*$/.match?("#{"a" * 50_000}b"))
begin
  Regexp.new('^(a*)*\1b?(a|a)*$', timeout: 0.05).match?("#{"a" * 50_000}x")
rescue Regexp::TimeoutError => error
  p error.class
end
