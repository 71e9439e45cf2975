text = +""
200_000.times do |index|
  key, value = "item#{index % 97}=#{index}".split("=")
  text << key.upcase << ":" << value.reverse << "\n"
end
puts text.bytesize
