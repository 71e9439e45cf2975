require "bigdecimal"
require "bigdecimal/util"
price = "19.99".to_d
p price * 3, price / 7, price.round(1), price.round(half: :even), price % 3, price**3, price.sqrt(20), price.to_s("F")
p 0.1.to_d + 0.2.to_d == BigDecimal("0.3"), BigDecimal("-0"), BigDecimal("1e-20") + 1, BigMath.log(price, 30), BigMath.exp(price, 30)
p((BigDecimal("1x") rescue $!))
