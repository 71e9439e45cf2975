class Date
  def strftime(template = (is_default = true; nil)) = is_default ? numerals : fill(template)
  def to_s = numerals
  def iso8601 = numerals
  alias xmlschema iso8601
  def rfc3339 = ascii("%FT%T%:z")
  def rfc2822 = ascii("%a, %-d %b %Y %T %z")
  alias rfc822 rfc2822
  def httpdate = with_offset(0).ascii("%a, %d %b %Y %T GMT")
  def asctime = ascii("%c")
  alias ctime asctime
  def jisx0301 = era_numerals

  def inspect
    day, seconds, nanoseconds = utc_parts
    format("#<%s: %s ((%dj,%ds,%pn),%+ds,%.0fj)>", self.class, self, day, seconds, nanoseconds, @__offset, start)
      .force_encoding(Encoding::US_ASCII)
  end

  def marshal_dump
    day, seconds, nanoseconds = utc_parts
    Primitive::Numbers.copy_named_variables(self, [*day.divmod(PERIOD), seconds, nanoseconds, @__offset, start])
  end

  # The shorter dumps are those of Ruby 1.6 and 1.8.
  def marshal_load(dump)
    raise TypeError, "expected an array" unless Array === dump
    case dump.size
    when 6
      periods, day, seconds, offset = dump.values_at(0, 1, 2, 4).map { |number| Primitive.to_int(number) }
      nanoseconds = Calendar.exact(dump[3]) + (seconds + offset) * SECOND
      place(periods * PERIOD + day, Calendar.check_start(dump[5]), nanoseconds, offset)
    when 3
      ajd, offset = Calendar.exact(dump[0]), Calendar.exact(dump[1])
      place(0, Calendar.check_start(dump[2]), ((ajd + offset + Rational(1, 2)) * DAY).round, (offset * 86_400).round)
    when 2
      start = Numeric === dump[1] ? Calendar.check_start(dump[1]) : dump[1] ? GREGORIAN : JULIAN
      place(0, start, Calendar.exact(dump[0]) * DAY)
    else raise TypeError, "invalid size"
    end
    Primitive::Numbers.copy_named_variables(dump, self)
  end

  internal

  def numerals = format("%.4d-%02d-%02d", @__year, @__month, @__day).force_encoding(Encoding::US_ASCII)
  def ascii(template) = fill(template).force_encoding(Encoding::US_ASCII)

  def fill(template)
    Primitive::Dates.strftime(template, since_epoch, @__offset, [@__year, @__month, @__day, yday])
  end

  def era_numerals
    letter = Calendar::ERAS.keys.find { |era| @__jd >= Calendar::ERAS[era][0] }
    ascii(letter ? format("%s%02d.%%m.%%d", letter, @__year - Calendar::ERAS[letter][1]) : "%F")
  end

  def utc_parts
    day, rest = moment.divmod(DAY)
    [day, *rest.divmod(SECOND)]
  end
end
