require "bigdecimal"

modes = %i[up down half_up half_down ceiling floor half_even]
%w[0.0004 -0.0004 7 -25 1234567890.5].each do |text|
  p modes.flat_map { |mode| [-10, -2, -1, 0].map { BigDecimal(text).round(it, mode).to_s("F") } }
end
modes.each do |mode|
  BigDecimal.mode(BigDecimal::ROUND_MODE, mode)
  p [BigDecimal(-2) / 3, BigDecimal(10) / 4, BigDecimal(25).div(1000, 1), BigDecimal("9" * 140).div(7, 3)]
end
