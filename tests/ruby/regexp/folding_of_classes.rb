letters = %W[a A k K \u212a s \u017f é É ß ẞ σ ς Σ 1]
[
  "[a-z]", "[^a-z]", "[[^a]]", "[a-z&&[^A]]", "[a-z&&A-Z]", "[\\w]", "[^\\W]", "[\\w&&k]", "[é-ë]", "[^σ]", "[ß]",
  "\\p{Lu}", "\\P{Lu}", "[\\P{Lu}]", "[[:lower:]]", "[[:^upper:]]", "[[:ascii:]]"
].each { |source| puts "#{source} #{letters.grep(Regexp.new(source, Regexp::IGNORECASE | Regexp::FIXEDENCODING)).join}" }

p "é Maße MASSE maſse masẞe".scan(/masse/i), "é oﬃce OFFICE oﬀice".scan(/office/i), "é strasse".match(/stra[äß]e/i)
p "éß".match?(/és\z/i), "ÉCHEC échec echec".scan(/échec/i), "Привет ПРИВЕТ".scan(/привет/i), "éÉ".match?(/(é)\1/i)
p "é STRASSE".index(/straße\z/i)
