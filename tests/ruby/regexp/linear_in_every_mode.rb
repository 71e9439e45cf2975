# Each of these would take hours with plain backtracking.
run = "a" * 60
%w[UTF-8 UTF-16LE UTF-32BE Shift_JIS EUC-JP GB18030 Windows-1251].each do |name|
  text = "#{run}я first".encode(name)
  p ['^(\w+\s?)*first$', '^(?:a|A|ss)*$', '(a*)*\d', '^(?:a|\X)*!'].map { Regexp.new(it.encode(name), "i").match?(text) }
end

# And these would be quadratic.
long = "#{"a" * 30_000}x"
p [/^(?:(?=a*)a)*$/, /^(?:(?=(?:a|b)*x)a)*$/, /^(?:(?!a*y)a)*$/, /(?>a*)[yz]/, /a*+[yz]/, /(?>(a|b)*)[yz]/].map { it.match?(long) }

# What is remembered does not change the groups.
run = "a" * 19
p "#{run}b!".match(/^(?:(a|a)*$|(?=a+b)(?>(a)*)(b))/).captures.map { it&.size }
p "#{run}b".match(/^(?:(?:a|a)*c|(?:(?>(a+))c|a)*(b))/).captures

p [/a+/i, /(?=a*)b/, /(?>a|b)*/, /\X/, /(a)\1/, /(?=(a*))/, /(?~a)/, /(a\g<1>?)/].map { Regexp.linear_time?(it) }
