number, word = 1, /a/
p "1中" =~ /#{number}\p{Han}/, "aé" =~ /#{word}\p{L}/, "é" =~ /#{"".b}\p{Alpha}/
p [/#{number}/, /#{word}\p{L}/].map(&:encoding)
p Regexp.union(%r{/}, "a").source, ~Regexp.allocate
p((Regexp.new("a{3,2}") rescue $!.message))
p(("abc".sub("\xff", "") rescue $!.class))
p [/(?#é)/, /a #é
/x].map(&:fixed_encoding?)
