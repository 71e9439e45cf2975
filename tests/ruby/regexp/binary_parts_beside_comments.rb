tail = /[\x80-\xBF]/n
[/#{/#[\x80-\xBF]/n}+/, /#{tail} + # one or more/x, /\##{tail}/, /#{/#a/n} b # c/x].each do |pattern|
  p [pattern.encoding, pattern.fixed_encoding?, pattern.match?("#\x90".b)]
end
