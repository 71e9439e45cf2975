["12", " -1_000 ", "0x1f", "0b11", "017", "1__2", "1.5e3", ".5", "1.", "1e", "0x1.8p1", "2/6", "1+2i", "i", ""].each do |text|
  loose = [text.to_i, text.hex, text.oct, text.to_f, text.to_r, text.to_c]
  strict = %i[Integer Float Rational Complex].map { |name| send(name, text, exception: false) }
  puts "#{text.inspect}: #{loose} #{strict}"
end
