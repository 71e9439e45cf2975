class String
  def to_c = Primitive::Complexes.parse(self, false)
end

module Kernel
  module_function

  def Complex(real, imaginary = (is_alone = true; 0), exception: true)
    if true.equal?(exception) && (Float === real || Integer === real) && (Float === imaginary || Integer === imaginary)
      return Primitive::Complexes.new(real, imaginary)
    end
    Primitive::Complexes.check_encoding(real) if String === real
    is_foreign = !(Numeric === real || String === real || real.nil?)
    raise TypeError, "not a real" if is_foreign && !is_alone && Numeric === imaginary
    Primitive::Numbers.converting(exception) do
      is_alone ? Primitive::Complexes.from(real) : Primitive::Complexes.from_pair(real, imaginary)
    end
  end
end

module Primitive::Complexes
  def self.imaginary_literal(number) = new(0, number)
  def self.real_number?(object) = Primitive::Numbers.core?(object) || (Numeric === object && dispatch(object).real?)
  def self.whole_if_possible(number) = Rational === number && number.denominator == 1 ? number.numerator : number

  def self.part(object)
    return object.real if Complex === object && dispatch(object.imaginary) == 0
    real_number?(object) ? object : raise(TypeError, "not a real")
  end

  def self.sqrt(complex)
    radius, real = complex.abs, Primitive.to_float(complex.real)
    imaginary = Math.sqrt((radius - real) / 2)
    is_below = Primitive::Floats.sign_bit?(Primitive.to_float(complex.imaginary))
    new(Math.sqrt((radius + real) / 2), is_below ? -imaginary : imaginary)
  end

  def self.polar(radius, angle, kind = Complex)
    if Primitive::Numbers.exact_zero?(radius) || angle == 0 then new(radius, 0.0, kind)
    elsif angle == Math::PI then new(-dispatch(radius), 0.0, kind)
    elsif angle == Math::PI / 2 then new(0.0, radius, kind)
    else new(dispatch(radius) * Math.cos(angle), dispatch(radius) * Math.sin(angle), kind)
    end
  end

  # The angle is `turns` times pi, which keeps the axes exact.
  def self.from_half_turns(radius, turns)
    return new(0.0, turns % 2 == 0.5 ? radius : -radius) if turns % 1 == 0.5
    new(radius * Math.cos(turns * Math::PI), radius * Math.sin(turns * Math::PI))
  end

  def self.from(object)
    return parse(object, true) if String === object
    raise TypeError, "can't convert nil into Complex" if object.nil?
    return Primitive::Numbers.convert(object, Complex, :to_c) unless Numeric === object
    dispatch(object).real? ? new(object, 0) : object
  end

  def self.from_pair(real, imaginary)
    raise TypeError, "can't convert nil into Complex" if real.nil? || imaginary.nil?
    real, imaginary = [real, imaginary].map do |part|
      part = parse(part, true) if String === part
      Complex === part && Primitive::Numbers.exact_zero?(part.imaginary) ? part.real : part
    end
    raise TypeError, "not a real" unless Numeric === real && Numeric === imaginary
    return real if Complex === real && Primitive::Numbers.exact_zero?(imaginary)
    return new(real, imaginary) if dispatch(real).real? && dispatch(imaginary).real?
    dispatch(real) + dispatch(imaginary) * new(0, 1)
  end

  def self.check_encoding(text)
    return if text.encoding.ascii_compatible?
    raise Encoding::CompatibilityError, "ASCII incompatible encoding: #{text.encoding}"
  end

  def self.parse(text, strict)
    check_encoding(text)
    raise ArgumentError, "string contains null byte" if strict && text.include?("\0")
    first, at, is_imaginary = scan_part(text, skip_spaces(text, 0))
    result = is_imaginary ? new(0, first) : new(first || 0, 0)
    case first && !is_imaginary && text.byteslice(at, 1)
    when "@"
      angle, at = scan_real(text, at + 1)
      result = polar(first, angle) if angle
    when "+", "-"
      second, after, is_imaginary = scan_part(text, at)
      result, at = new(first, second), after if is_imaginary
    end
    return result unless strict && !(at && skip_spaces(text, at) == text.bytesize)
    raise ArgumentError, "invalid value for convert(): #{text.inspect}"
  end

  # Gives a number, where it ends, and whether it had the imaginary unit; or nothing.
  def self.scan_part(text, start)
    number, at = scan_real(text, start)
    at, negative = scan_sign(text, start) unless number
    return [number || (negative ? -1 : 1), at + 1, true] if "ijIJ".bytes.include?(text.getbyte(at))
    number ? [number, at, false] : []
  end

  def self.scan_real(text, start)
    at, negative = scan_sign(text, start)
    number, at = Primitive::Numbers.scan(text, at) || []
    return [] unless number
    has_slash = text.getbyte(at) == "/".ord
    digits = Primitive.keeping_last_match { text.byteslice(at + 1..).b[/\A\d+(?:_\d+)*/] } if has_slash
    number, at = number.to_r / digits.to_i, at + 1 + digits.size if digits
    [negative ? -number : number, at]
  end

  # Gives the offset after any sign, and whether that was a minus.
  def self.scan_sign(text, at)
    byte = text.getbyte(at)
    [byte == "+".ord || byte == "-".ord ? at + 1 : at, byte == "-".ord]
  end

  def self.skip_spaces(text, at)
    at += 1 while (byte = text.getbyte(at)) && (byte == 32 || (byte >= 9 && byte <= 13))
    at
  end
end
