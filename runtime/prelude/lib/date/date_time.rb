class DateTime < Date
  class << self
    def civil(year = -4712, month = 1, day = 1, *rest) = Primitive::Dates.blank(self).set_civil(year, month, day, rest)
    def ordinal(year = -4712, yday = 1, *rest) = build(*placement(:ordinal, {year:, yday:}, rest))
    def jd(jd = 0, *rest) = build(*placement(:julian_day, {jd:}, rest))

    def commercial(year = -4712, cweek = 1, cwday = 1, *rest)
      build(*placement(:commercial, {year:, cweek:, cwday:}, rest))
    end

    def now(start = Date::ITALY)
      time = Time.now
      wall = Primitive::Times.nanoseconds(time) + time.utc_offset * Date::SECOND
      build(Date::UNIX_EPOCH, Primitive::Calendars.check_start(start), wall, time.utc_offset)
    end

    undef_method :today

    internal

    # The arguments for `place`. Only the last of the day, hour, minute and second may have a fraction.
    def placement(system, date, rest)
      if rest.size > 5
        raise ArgumentError, "wrong number of arguments (given #{date.size + rest.size}, expected 0..#{date.size + 5})"
      end
      start = rest.size > 4 ? Primitive::Calendars.check_start(rest[4]) : Date::ITALY
      offset = rest.size > 3 ? offset_seconds(rest[3]) : 0
      given = rest.first(3)
      clock = given.all?(Integer) ? given : given.zip(%i[hour minute second]).map { Primitive::Calendars.whole(_2, _1) }
      *leading, last = date.values.last, *given
      raise Date::Error, "invalid fraction" unless leading.all? { |value| dispatch(value) % 1 == 0 }
      jd = Primitive::Calendars.find(system, start, date)
      [jd, start, seconds_of_day(*clock) * Date::SECOND + fraction(last, [86_400, 3600, 60, 1][given.size]), offset]
    end

    # In nanoseconds.
    def fraction(number, seconds)
      return 0 if Integer === number
      nanoseconds = Primitive::Calendars.exact(number) % 1 * seconds * Date::SECOND
      Float === number ? nanoseconds.round : nanoseconds
    end

    def seconds_of_day(hour = 0, minute = 0, second = 0)
      is_valid = hour >= -24 && hour <= 24 && minute >= -60 && minute < 60 && second >= -60 && second < 60
      raise Date::Error, "invalid date" unless is_valid && (hour < 24 || (minute % 60 == 0 && second % 60 == 0))
      (hour < 0 ? hour + 24 : hour) * 3600 + minute % 60 * 60 + second % 60
    end

    def offset_seconds(offset)
      return checked_offset(Primitive::Dates.zone_offset(offset)) if String === offset
      return checked_offset(nil) if Float === offset && !offset.finite?
      seconds = Float === offset ? offset * 86_400 : Primitive::Calendars.exact(offset) * 86_400
      Primitive::Warnings.verbose("fraction of offset is ignored") if seconds.round != seconds
      checked_offset(seconds.round)
    end

    def checked_offset(seconds)
      return seconds if Integer === seconds && seconds.abs <= 86_400
      Primitive::Warnings.verbose("invalid offset is ignored")
      0
    end
  end

  def initialize(year = -4712, month = 1, day = 1, *rest) = set_civil(year, month, day, rest)

  public :hour, :min, :minute, :sec, :second

  def sec_fraction = (@__nanoseconds % SECOND).quo(SECOND)
  alias second_fraction sec_fraction
  def offset = Rational(@__offset, 86_400)
  def zone = ascii("%Z")
  def new_offset(offset = 0) = with_offset(DateTime.offset_seconds(offset))

  def strftime(template = (is_default = true; nil)) = is_default ? ascii("%FT%T%:z") : fill(template)
  def to_s = ascii("%FT%T%:z")
  def iso8601(digits = 0) = numerals << clock(digits)
  alias xmlschema iso8601
  alias rfc3339 iso8601
  def jisx0301(digits = 0) = era_numerals << clock(digits)

  def deconstruct_keys(keys)
    Primitive::Times.select_keys({year:, month:, day:, yday:, wday:, hour:, min:, sec:, sec_fraction:, zone:}, keys)
  end

  def to_date = Date.build(@__jd, @__start)
  def to_datetime = self
  def to_time = dispatch(Time).new(*Calendar.date_of(@__jd, GREGORIAN), hour, min, sec_fraction + sec, @__offset)

  internal

  # The usual call has whole numbers down to the second, and perhaps an offset.
  def set_civil(year, month, day, rest)
    hour, minute, second = rest
    unless rest.size <= 4 && Integer === day && Integer === hour && Integer === minute && Integer === second
      return place(*DateTime.placement(:civil, {year:, month:, day:}, rest))
    end
    offset = rest.size == 4 ? DateTime.offset_seconds(rest[3]) : 0
    jd = Calendar.find_civil(year, month, day, ITALY)
    place(jd, ITALY, DateTime.seconds_of_day(hour, minute, second) * SECOND, offset)
  end

  def clock(digits)
    digits = Primitive.to_long(digits)
    ascii("T%T#{digits > 0 ? ".%#{digits}N" : ""}%:z")
  end
end
