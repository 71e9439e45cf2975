require "bigdecimal"
require "bigdecimal/util"

[0.1 + 0.2, -1.1 * 1.1, 2.0 / 3, 1.9999999999999998, Float::MAX, -0.0].each do |float|
  p [float.to_d, BigDecimal("0") + float, float.to_d(16)]
end
