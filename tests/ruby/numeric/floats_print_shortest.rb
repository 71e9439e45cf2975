floats = [0.1 + 0.2, 1.0 / 3, 100.0, 1e15, 1e16, 1234567890123456.7, 1e-4, 1e-5, 5e-324, Float::MAX, -0.0, 1e23]
floats.each { |float| puts "#{float} #{Float(float.to_s) == float}" }
p 0.0 / 0, 1.0 / 0, -1.0 / 0
