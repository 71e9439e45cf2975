characters = ["a", "$", "£", "¿", "²", "\n", "\u0085", "\u00ad", "\u200d", "€", "😀"]
[/[[:punct:]]/, /\p{Punct}/, /[[:word:]]/, /[[:print:]]/, /\p{Cntrl}/, /\p{Age=2.1}/, /\p{^Emoji}/].each do |pattern|
  puts "#{pattern.source} #{characters.grep(pattern).map(&:dump).join(" ")}"
end
