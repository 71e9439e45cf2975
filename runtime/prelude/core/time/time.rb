class Time
  def to_r = Primitive::Times.nanoseconds(self).quo(1_000_000_000)
  def to_f = Primitive::Times.in_seconds(Primitive::Times.nanoseconds(self))
  def subsec = Primitive::Complexes.whole_if_possible(to_r - to_i)
  def hash = Primitive::Times.nanoseconds(self).hash
  def eql?(other) = Time === other && Primitive::Times.nanoseconds(self) == Primitive::Times.nanoseconds(other)
  def to_a = [sec, min, hour, day, month, year, wday, yday, dst?, zone]
  def sunday? = wday == 0
  def monday? = wday == 1
  def tuesday? = wday == 2
  def wednesday? = wday == 3
  def thursday? = wday == 4
  def friday? = wday == 5
  def saturday? = wday == 6
  def round(digits = nil) = Primitive::Times.rounded(self, digits) { |count, unit| (2 * count + unit).div(2 * unit) }
  def floor(digits = nil) = Primitive::Times.rounded(self, digits) { |count, unit| count.div(unit) }
  def ceil(digits = nil) = Primitive::Times.rounded(self, digits) { |count, unit| -(-count).div(unit) }

  def +(seconds)
    raise TypeError, "time + time?" if Time === seconds
    Primitive::Times.beside(self, Primitive::Times.exact(seconds) * 1_000_000_000 + Primitive::Times.nanoseconds(self))
  end

  def -(other)
    nanoseconds = Primitive::Times.nanoseconds(self)
    return Primitive::Times.in_seconds(nanoseconds - Primitive::Times.nanoseconds(other)) if Time === other
    Primitive::Times.beside(self, Primitive::Times.exact(other) * -1_000_000_000 + nanoseconds)
  end

  def <=>(other)
    return Primitive::Times.nanoseconds(self) <=> Primitive::Times.nanoseconds(other) if Time === other
    order = Primitive.guard_recursion(:<=>, self, other) { |again| dispatch(other) <=> self unless again }
    -Primitive.to_ordering(order, self, other) unless order.nil?
  end

  def utc = utc? ? self : Primitive::Times.set_utc(self)
  alias gmtime utc
  def getutc = Primitive::Times.set_utc(Primitive::Times.new(self.class, Primitive::Times.nanoseconds(self)))
  alias getgm getutc

  def localtime(zone = nil)
    return Primitive::Times.move_to(self, zone) unless zone.nil?
    kind = Primitive::Times.kind(self)
    kind == :local || kind == :object ? self : Primitive::Times.set_local(self)
  end

  def getlocal(zone = nil)
    zone = self.zone if zone.nil? && Primitive::Times.kind(self) == :object
    Primitive::Times.move_to(Primitive::Times.new(self.class, Primitive::Times.nanoseconds(self)), zone)
  end

  def to_s = Primitive::Times.ascii(self, utc? ? "%F %T UTC" : "%F %T %z")
  def ctime = Primitive::Times.ascii(self, "%c")
  alias asctime ctime

  def inspect
    fraction = subsec
    shown = if fraction == 0 then ""
    elsif Integer === Primitive::Times.nanoseconds(self) then Primitive::Times.decimals(nsec)
    else " #{fraction}"
    end
    odd_seconds = utc_offset.round.abs % 60
    zone = utc? ? "UTC" : odd_seconds == 0 ? "%z" : format("%%z%02d", odd_seconds)
    Primitive::Times.ascii(self, "%F %T#{shown} #{zone}")
  end

  def xmlschema(digits = 0)
    digits = Primitive.to_long(digits)
    strftime("%FT%T#{digits > 0 ? ".%#{digits}N" : ""}#{utc? ? "Z" : "%:z"}").force_encoding(Encoding::US_ASCII)
  end
  alias iso8601 xmlschema

  def deconstruct_keys(keys)
    fields = {year:, month:, day:, yday:, wday:, hour:, min:, sec:, subsec:, dst: dst?, zone:}
    Primitive::Times.select_keys(fields, keys)
  end
end

module Primitive::Times
  def self.ascii(time, template) = time.strftime(template).force_encoding(Encoding::US_ASCII)

  # A whole count becomes a Float before it is divided, as in CRuby.
  def self.in_seconds(nanoseconds) = Integer === nanoseconds ? nanoseconds / 1e9 : (nanoseconds / 1_000_000_000).to_f

  def self.wall_nanoseconds(nanoseconds, offset, leap_seconds) = nanoseconds + (offset - leap_seconds) * 1_000_000_000

  def self.decimals(nanoseconds)
    places = 9
    nanoseconds, places = nanoseconds / 10, places - 1 while nanoseconds % 10 == 0
    format(".%0*d", places, nanoseconds)
  end

  def self.select_keys(fields, keys)
    return fields if keys.nil?
    raise TypeError, "wrong argument type #{Primitive.class_of(keys)} (expected Array or nil)" unless Array === keys
    fields.slice(*keys)
  end

  # An Integer or Rational.
  def self.exact(number)
    return number if Integer === number
    unless nil.equal?(number) || String === number
      exact = if Float === number || Rational === number then number.to_r
      elsif Primitive.responds_to?(number, :to_r) then Primitive.responds_to?(number, :to_int) && dispatch(number).to_r
      else Integer.try_convert(number)
      end
      return Primitive::Complexes.whole_if_possible(exact) if Rational === exact || Integer === exact
    end
    raise TypeError, "can't convert #{Primitive.class_of(number)} into an exact number"
  end

  # Another moment in the zone of `model`.
  def self.beside(model, nanoseconds, kind = Time)
    time = new(kind, Primitive::Complexes.whole_if_possible(nanoseconds))
    return copy_zone(time, model) if time.to_i == model.to_i
    case kind(model)
    when :local then set_local(time)
    when :object then move_to(time, model.zone)
    else set_zone(time, kind(model), model.utc_offset, model.utc? ? nil : model.zone, false)
    end
  end

  # The block is given the nanoseconds and their unit, and answers how many whole units to keep.
  def self.rounded(time, digits)
    digits = digits.nil? ? 0 : Primitive.to_long(digits)
    raise ArgumentError, "negative ndigits given" if digits < 0
    unit = 10**(9 - digits)
    beside(time, yield(nanoseconds(time), unit) * unit)
  end
end
