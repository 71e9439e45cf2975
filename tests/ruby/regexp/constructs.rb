p "(a(b)c) (d".scan(/(?<pair>\((?:[^()]|\g<pair>)*\))/)
p "/* a */ b /* c */".scan(%r{/\*(?~\*/)\*/})
p "<a> b <c".scan(/(<)?\w(?(1)>)/)
p "price: 12".sub(/price: \K\d+/, "13")
p "1234567".gsub(/(?<=\d)(?=(?:\d{3})+\z)/, ",")
p "aaa".match?(/a++a/), "aaa"[/a{2}?/], "aaa"[/a{1,2}?/]
p "a\r\nb\nc".split(/\R/)
p "e\u0301x".scan(/\X/).size
p "b".match(/(?<n>a)|(?<n>b)/)[:n]
