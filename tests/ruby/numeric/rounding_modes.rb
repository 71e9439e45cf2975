[2.5, -2.5, 2.675, 0.285, 1250, -1350, Rational(25, 2), Rational(-1, 8)].each do |number|
  [0, 2, -2].each do |digits|
    nearest = %i[up even down].map { |half| number.round(digits, half:) }
    p [*nearest, number.floor(digits), number.ceil(digits), number.truncate(digits)]
  end
end
