# The C API's colder functions on numbers and times.
module Primitive::CApi
  def self.rb_Integer(object) = Integer(object)
  def self.rb_Float(object) = Float(object)
  def self.rb_Rational(numerator, denominator) = Rational(numerator, denominator)
  def self.rb_Complex(real, imaginary) = Complex(real, imaginary)
  def self.rb_to_float(number) = Primitive.to_float(number)
  def self.rb_check_to_float(object) = Numeric === object ? Primitive.to_float(object) : nil
  def self.rb_check_to_int(object) = Integer.try_convert(object)
  def self.rb_dbl2big(float) = float.to_i #: double float
  def self.rb_dbl_cmp(left, right) = left <=> right #: double left, double right
  def self.rb_flt_rationalize(float) = float.rationalize
  def self.rb_flt_rationalize_with_prec(float, precision) = float.rationalize(precision)
  def self.rb_int_positive_pow(base, exponent) = base**exponent #: long base, ulong exponent
  def self.rb_rational_new(numerator, denominator) = Rational(numerator, denominator)
  def self.rb_rational_num(rational) = rational.numerator
  def self.rb_rational_den(rational) = rational.denominator
  def self.rb_complex_new(real, imaginary) = Complex.rect(real, imaginary)
  def self.rb_complex_new_polar(magnitude, angle) = Complex.polar(magnitude, angle)
  def self.rb_dbl_complex_new(real, imaginary) = Complex.rect(real, imaginary) #: double real, double imaginary
  def self.rb_complex_real(complex) = complex.real
  def self.rb_complex_imag(complex) = complex.imaginary
  def self.rb_complex_plus(complex, other) = complex + other
  def self.rb_complex_minus(complex, other) = complex - other
  def self.rb_complex_mul(complex, other) = complex * other
  def self.rb_complex_div(complex, other) = complex / other
  def self.rb_complex_pow(complex, other) = complex**other
  def self.rb_complex_uminus(complex) = -complex
  def self.rb_complex_conjugate(complex) = complex.conjugate
  def self.rb_complex_abs(complex) = complex.abs
  def self.rb_complex_arg(complex) = complex.arg

  def self.rb_big2str(integer, base) = integer.to_s(base) #: int base
  def self.rb_big_norm(integer) = integer
  def self.rb_bigzero_p(integer) = integer == 0 #: -> bool
  def self.rb_big_cmp(integer, other) = integer <=> other
  def self.rb_big_eq(integer, other) = integer == other
  def self.rb_big_eql(integer, other) = integer.eql?(other)
  def self.rb_big_plus(integer, other) = integer + other
  def self.rb_big_minus(integer, other) = integer - other
  def self.rb_big_mul(integer, other) = integer * other
  def self.rb_big_div(integer, other) = integer / other
  def self.rb_big_idiv(integer, other) = integer.div(other)
  def self.rb_big_modulo(integer, other) = integer % other
  def self.rb_big_divmod(integer, other) = integer.divmod(other)
  def self.rb_big_pow(integer, other) = integer**other
  def self.rb_big_and(integer, other) = integer & other
  def self.rb_big_or(integer, other) = integer | other
  def self.rb_big_xor(integer, other) = integer ^ other
  def self.rb_big_lshift(integer, other) = integer << other
  def self.rb_big_rshift(integer, other) = integer >> other

  def self.magnitude_bits(integer) = Primitive.to_int(integer).abs.bit_length

  def self.rb_absint_singlebit_p(integer) #: -> bool
    magnitude = Primitive.to_int(integer).abs
    magnitude != 0 && magnitude & (magnitude - 1) == 0
  end

  # The low `size` bytes, least significant first, and the sign, doubled if the integer does not fit.
  def self.integer_bytes(integer, size, complements)
    integer = Primitive.to_int(integer)
    kept = complements ? integer : integer.abs
    digits = (kept & ((1 << size * 8) - 1)).to_s(16).rjust(size * 2, "0")
    [[digits].pack("H*").reverse, (integer <=> 0) * (kept.bit_length > size * 8 ? 2 : 1)]
  end

  def self.integer_of_bytes(bytes, complements, is_negative)
    magnitude = bytes.reverse.unpack1("H*").to_i(16)
    return is_negative ? -magnitude : magnitude unless complements
    bits = bytes.bytesize * 8
    is_negative || (bits > 0 && magnitude[bits - 1] == 1) ? magnitude - (1 << bits) : magnitude
  end

  def self.rb_str_to_inum(string, base, strict) #: int base, bool strict
    strict ? Integer(Primitive.to_str(string), base) : Primitive.to_str(string).to_i(base)
  end

  def self.rb_str2inum(string, base) = rb_str_to_inum(string, base, base == 0) #: int base
  def self.rb_cstr2inum(text, base) = rb_str2inum(text, base) #: text text, int base
  def self.rb_cstr_to_inum(text, base, strict) = rb_str_to_inum(text, base, strict) #: text text, int base, bool strict
  def self.rb_str_to_dbl(string, strict) = strict ? Float(string) : string.to_f #: bool strict -> double
  def self.rb_cstr_to_dbl(text, strict) = rb_str_to_dbl(text, strict) #: text text, bool strict -> double

  def self.rb_num_coerce_bin(left, right, name) = Primitive::Numbers.apply(left, name, right) #: ID name
  def self.rb_num_coerce_bit(left, right, name) = Primitive::Numbers.apply(left, name, right) #: ID name

  def self.rb_num_coerce_cmp(left, right, name) #: ID name
    pair = dispatch(right).coerce(left) if Primitive.responds_to?(right, :coerce, true)
    return if Primitive.same?(pair, nil)
    raise TypeError, "coerce must return [x, y]" unless Array === pair && pair.size == 2
    pair[0].__send__(name, pair[1])
  end

  def self.rb_num_coerce_relop(left, right, name) #: ID name
    result = rb_num_coerce_cmp(left, right, name)
    Primitive.same?(result, nil) ? Primitive.to_ordering(nil, left, right) : result
  end

  def self.rb_genrand_real = Random.rand #: -> double
  def self.rb_genrand_int32 = Random.rand(1 << 32) #: -> uint
  def self.rb_genrand_ulong_limited(most) = Random.rand(0..most) #: ulong most -> ulong
  def self.rb_random_real(random) = dispatch(random).rand #: -> double
  def self.rb_random_int32(random) = dispatch(random).rand(1 << 32) #: -> uint
  def self.rb_random_ulong_limited(random, most) = dispatch(random).rand(most + 1) #: ulong most -> ulong
  def self.rb_random_bytes(random, count) = dispatch(random).bytes(count) #: long count

  def self.rb_time_new(seconds, microseconds) = Time.at(seconds, microseconds) #: long seconds, long microseconds
  def self.rb_time_nano_new(seconds, nanoseconds) = time_at(seconds, nanoseconds, nil) #: long seconds, long nanoseconds
  def self.rb_time_num_new(seconds, offset) = Time.at(seconds, in: offset)
  def self.rb_time_utc_offset(time) = time.utc_offset

  def self.time_at(seconds, nanoseconds, zone)
    raise RangeError, "out of Time range" if (seconds + nanoseconds / 1_000_000_000).bit_length > 63
    Time.at(seconds, nanoseconds, :nsec, in: zone)
  end

  def self.time_parts(time, is_interval)
    return [time.to_i, time.nsec] if Time === time && !is_interval
    kind = is_interval ? "time interval" : "time"
    unless Primitive.responds_to?(time, :divmod, true)
      raise TypeError, "can't convert #{Primitive.class_of(time)} into #{kind}"
    end
    raise RangeError, "#{time} out of Time range" if Float === time && !(time.abs < 2.0**63)
    seconds, fraction = dispatch(time).divmod(1)
    raise ArgumentError, "time interval must not be negative" if is_interval && seconds < 0
    carry, nanoseconds = (Float === fraction ? (fraction * 1e9).round : (fraction * 10**9).to_i).divmod(10**9)
    [seconds + carry, nanoseconds]
  end
end
