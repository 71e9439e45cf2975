p "a-b".sub(/(\w)-(\w)/, '\2-\1 \0 \\\\ \q')
p "a-b".sub("-", '[\`|\\\']')
p "2024-05".sub(/(?<year>\d+)-(?<month>\d+)/, '\k<month>/\k<year>')
p "cat".gsub(/[ac]/, "a" => 1)
p "é!".gsub(//, ".")
p "a1b2".gsub(/(\d)/) { ($1.to_i * 2).to_s }, $~
text = +"abc"
text.sub!(/b/, "long")
p text, $~.string, $`, $'
