# A search stops early when a character that every match needs does not come again.
patterns = [
  /(\w+)=(\d+)/, /\w+(?:=\d)?/, /\w(?:=|;)/, /\w+(?==)/, /(?<==)\w+/, /\w+X/i, /^\s*#/, /[a-z]+(?>;)\K\w/, /\w(?:;){0,2}/,
  /\w+(?!;)/, /\p{L}+é;/, /(\w)\1=/,
]
["a=1 b;c  #x ax", "aa=2;\n  # café; z=", "none at all", "="].each do |text|
  patterns.each do |pattern|
    p [text.scan(pattern), (0..text.size).map { text.index(pattern, it) }.uniq, text.rindex(pattern)]
  end
end
