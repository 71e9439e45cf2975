p ["K", "\u212a", "k", "é"].map { |text| text.match?(/k/i) }
p "Straße STRASSE".scan(/strasse/i)
p "École".match?(/éCOLE/i)
p "aB ab Ab".scan(/a(?i)b/)
p "abAB".match?(/(ab)\1/i)
