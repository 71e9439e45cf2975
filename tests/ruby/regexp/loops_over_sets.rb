patterns = [/"((?:[^"\\]|\\.)*)"/, /"(?:\\.|[^"\\])+"/, /(?:a|(ab))*c/, /(?:ab|[a-c])*b/, /(?:[^\\]|\\(.))*é/,
            /<.*?>/m, /(.+?)\s*$/, /[^b]*?é/, /a.*?(?=b|\z)/]
texts = ['say "a\\"b" "c"', '"open\\', "aababc", "abcab", "a\\éé\\é", "<a\n><b>", "é é  \nb", ""]
patterns.each { |pattern| p texts.map { |text| pattern.match(text)&.to_a } }
p(/\A(?:a|aa)*b/.match?("a" * 200), /(?:.*?,)*x/.match?("a," * 200))
