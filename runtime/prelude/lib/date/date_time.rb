# not yet closed
class DateTime < Date
  Calendar = Calendar
  private_constant :Calendar

  class << self
    def civil(year = -4712, month = 1, day = 1, *rest) = build(*placement(:civil, {year:, month:, day:}, *rest))
    def ordinal(year = -4712, yday = 1, *rest) = build(*placement(:ordinal, {year:, yday:}, *rest))
    def commercial(year = -4712, cweek = 1, cwday = 1, *rest) = build(*placement(:commercial, {year:, cweek:, cwday:}, *rest))
    def jd(jd = 0, *rest) = build(*placement(:julian_day, {jd:}, *rest))

    def now(start = Date::ITALY)
      time = Time.now
      wall = Primitive::Times.nanoseconds(time) + time.utc_offset * Calendar::SECOND
      build(Calendar::UNIX_EPOCH, Calendar.check_start(start), wall, time.utc_offset)
    end

    undef_method :today

    private

    # The arguments for `place`. Only the last of the day, hour, minute and second may have a fraction.
    def placement(system, date, *rest)
      if rest.size > 5
        raise ArgumentError, "wrong number of arguments (given #{date.size + rest.size}, expected 0..#{date.size + 5})"
      end
      start = rest.size > 4 ? Calendar.check_start(rest[4]) : Date::ITALY
      jd = Calendar.find(system, start, date)
      clock = %i[hour minute second].zip(rest).first(rest.size).map { |name, value| Calendar.check_number(name, value) }
      *leading, last = date.values.last, *clock
      raise Date::Error, "invalid fraction" unless leading.all? { |value| value % 1 == 0 }
      fraction = last.to_r % 1 * [86_400, 3600, 60, 1][clock.size] * Calendar::SECOND
      nanoseconds = seconds_of_day(*clock.map(&:floor)) * Calendar::SECOND + (Float === last ? fraction.round : fraction)
      [jd, start, nanoseconds, rest.size > 3 ? offset_seconds(rest[3]) : 0]
    end

    def seconds_of_day(hour = 0, minute = 0, second = 0)
      is_valid = hour.between?(-24, 24) && minute.between?(-60, 59) && second.between?(-60, 59)
      raise Date::Error, "invalid date" unless is_valid && (hour < 24 || (minute == 0 && second == 0))
      (hour < 0 ? hour + 24 : hour) * 3600 + minute % 60 * 60 + second % 60
    end

    def offset_seconds(offset)
      seconds = case offset
      when String then Primitive.keeping_last_match { Date.const_get(:Zone).offset(offset) }
      when Numeric then (offset.to_r * 86_400).round
      else raise TypeError, "expected numeric"
      end
      return seconds if Integer === seconds && seconds.abs <= 86_400
      Primitive::Warnings.verbose("invalid offset is ignored")
      0
    end
  end

  def initialize(year = -4712, month = 1, day = 1, *rest)
    place(*self.class.__send__(:placement, :civil, {year:, month:, day:}, *rest))
  end

  public :hour, :min, :minute, :sec, :second, :zone

  def sec_fraction = (@__nanoseconds % Calendar::SECOND).quo(Calendar::SECOND)
  alias second_fraction sec_fraction
  def offset = Rational(@__offset, 86_400)
  def new_offset(offset = 0) = with_offset(self.class.__send__(:offset_seconds, offset))

  def strftime(template = (is_default = true; nil)) = is_default ? ascii("%FT%T%:z") : fill(template)
  def to_s = ascii("%FT%T%:z")
  def iso8601(digits = 0) = numerals << clock(digits)
  alias xmlschema iso8601
  alias rfc3339 iso8601
  def jisx0301(digits = 0) = super() << clock(digits)

  def deconstruct_keys(keys)
    Primitive::Times.select_keys({year:, month:, day:, yday:, wday:, hour:, min:, sec:, sec_fraction:, zone:}, keys)
  end

  def to_date = Date.jd(@__jd, @__start)
  def to_datetime = self
  def to_time = Time.new(*Calendar.date_of(@__jd, GREGORIAN), hour, min, sec + sec_fraction, @__offset)

  private

  def clock(digits)
    digits = Primitive.to_long(digits)
    ascii("T%T#{".%#{digits}N" if digits > 0}%:z")
  end
end
