palindrome = /\A(?<whole>|.|(?:(?<letter>.)\g<whole>\k<letter+0>))\z/
p %w[level noon été reed ab].grep(palindrome)

element = /\A(?<element><(?<name>\w+)>(?:[^<]|\g<element>)*<\/\k<name+0>>)\z/
p ["<a><b>x</b><c></c></a>", "<a><b></a></b>"].map { it.match?(element) }

p "x(a(b)c)(d".scan(/\((?:[^()]|\g<0>)*\)/)
p "((a)(b))".match(/(?<outer>\((?<inner>\g<outer>*|\w)\))/).named_captures
depth = 600
p ("[" * depth + "]" * depth).match?(/\A(\[(?>\g<1>?)\])\z/)
p "1.22.3".match(/(?<part>\d+){0}\g<part>\.\g<part>/)[:part]
p "abc" =~ /(?<pair>ab){0}(?<=\g<pair>)c/
p "aaa".match(/^(a\1?){2}/).to_a

['(?<a>\g<a>)', '(?<a>x\g<a>)', '(?<a>x?\g<b>|y)(?<b>\g<a>)', '\g<0>?', '(?<a>x\g<a>?)(?<=\g<a>)', '(a+)(?<=\g<1>)'].each do |source|
  Regexp.new(source)
rescue RegexpError => error
  puts error.message
end

# Too large to write out.
rows = /\A(?:(?:ab|c){300}\n){2,400}?\z/
p [1, 2, 3].map { ("#{"abc" * 150}\n" * it).match?(rows) }
p "ab".match?(/\A(?:(?:a?b?){1000}){1000}\z/)
