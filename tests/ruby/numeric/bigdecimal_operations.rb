# Every operation on a spread of decimals, under each rounding mode, with and without a limit.
require "bigdecimal"
require "zlib"

texts = %w[0 -0 NaN Infinity -Infinity 1 -2.5 0.1 1e-20 7e30 999999999.999999999 -1000000000000000000000001 3.0000000000000000000000000000000000000007]
decimals = texts.map { BigDecimal(it) }
operands = decimals + [3, 2**70, 0.1, Rational(1, 3)]
outcome = ->(&block) { block.call.inspect rescue $!.class.name }

%i[up down half_up half_down half_even ceiling floor].product([0, 5]) do |mode, limit|
  BigDecimal.mode(BigDecimal::ROUND_MODE, mode)
  BigDecimal.limit(limit)
  results = decimals.product(operands).flat_map do |left, right|
    %i[+ - * / % <=>].map { |name| outcome.call { left.send(name, right) } } +
      [1, 9, 12].map { |digits| outcome.call { left.div(right, digits) } }
  end
  results += decimals.product([-10, -1, 0, 3]).map { |decimal, places| outcome.call { decimal.round(places, mode) } }
  puts "#{mode} #{limit}: #{Zlib.crc32(results.join(" "))}"
end
BigDecimal.mode(BigDecimal::ROUND_MODE, :half_up)
BigDecimal.limit(0)

decimals.each { p [it.to_s("F"), it.to_s("+3E"), it.to_s(" 4F"), it.split, it.precision_scale, it.to_f, it._dump] }
["1_000.5", " 1.5e3 ", ".5", "1.", "1d2", "1e", "1__0", "-", "1e99999999999999999999", "1e-99999999999999999999"].each do |text|
  p [BigDecimal(text, exception: false), BigDecimal.interpret_loosely(text)]
end
p Fiber.new { BigDecimal.limit(2); BigDecimal(1) / 3 }.resume, BigDecimal(1) / 3
BigDecimal.mode(BigDecimal::EXCEPTION_ALL, true)
[-> { BigDecimal(1) / 0 }, -> { BigDecimal(0) / 0 }, -> { BigDecimal("NaN") }, -> { BigDecimal("1e400").to_f }].each { p((it.call rescue $!)) }
