numbers = [3, 0.5, Rational(-2, 3), Complex(1, 2), Complex(Rational(1, 2), -1)]
numbers.product(numbers) { |a, b| p [a + b, a - b, a * b, a / b, a == b] }
p 0.3.rationalize, 3.14.rationalize(0.01), 0.75.to_r, Rational(2, 3)**-3, Complex(1, 1)**8, Complex(3, 4).abs
p Marshal.load(Marshal.dump(numbers)) == numbers
