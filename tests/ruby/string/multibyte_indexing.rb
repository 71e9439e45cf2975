text = "naïve café ☕ time"
p text.size, text.bytesize, text[2], text[-6], text[6, 4], text[6..], text[17], text[17, 1], text[18, 1]
p text.index("☕"), text.byteindex("☕"), text.rindex("e", -2), text.index(/\s/, 6)
long = "é" * 100 + "!" + "日" * 100
p long[100], long[99..101], long[-101], long[201], long[200]
copy = text.dup
copy[6..9] = "thé"
p copy, copy.slice!(0, 6), copy.insert(-2, "ß")
begin
  text.byteindex("e", 3)
rescue IndexError => error
  puts error.message
end
