p ["straße".upcase, "ǆungla".capitalize, "ÀÉ".downcase(:ascii), "ẞ".downcase(:fold), "Iİ".downcase(:turkic)].map(&:dump)
p "é".encode("ISO-8859-1").upcase.bytes, "aB".encode("UTF-16BE").swapcase.bytes
p "Straße".casecmp?("STRASSE"), "a".casecmp("B"), "ABC".upcase!
