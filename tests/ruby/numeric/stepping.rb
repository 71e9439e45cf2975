p 1.step(10, 3).to_a, 10.step(1, -4).to_a, 1.0.step(2.0, 0.1).to_a, 1.step(by: 0.5, to: 2).to_a
p 1.step(by: 2).first(3), 1.step(10, 3), 1.step(2, Rational(1, 3)).size
(2**62 - 2).step(2**62 + 1) { |value| p value }
p 3.times.size, 1.upto(4).size, 5.downto(1.5).to_a
