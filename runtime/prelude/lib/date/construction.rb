class Date
  class << self
    def allocate = build(0, ITALY)

    def civil(year = -4712, month = 1, day = 1, start = ITALY)
      start = Calendar.check_start(start)
      with_fraction(Calendar.find_civil(year, month, day, start), start, day)
    end

    def ordinal(year = -4712, yday = 1, start = ITALY)
      start = Calendar.check_start(start)
      with_fraction(Calendar.find(:ordinal, start, {year:, yday:}), start, yday)
    end

    def commercial(year = -4712, cweek = 1, cwday = 1, start = ITALY)
      start = Calendar.check_start(start)
      with_fraction(Calendar.find(:commercial, start, {year:, cweek:, cwday:}), start, cwday)
    end

    def jd(jd = 0, start = ITALY)
      start = Calendar.check_start(start)
      with_fraction(Calendar.whole(:jd, jd), start, jd)
    end

    def today(start = ITALY) = build(Calendar.day_of(Time.now), Calendar.check_start(start))

    def valid_civil?(year, month, day, start = ITALY)
      return valid?(:civil, start, year, month, day) unless Integer === year && Integer === month && Integer === day
      Calendar.civil(year, month, day, Calendar.check_start(start)) ? true : false
    end
    alias valid_date? valid_civil?

    def valid_ordinal?(year, yday, start = ITALY) = valid?(:ordinal, start, year, yday)
    def valid_commercial?(year, week, day, start = ITALY) = valid?(:commercial, start, year, week, day)
    def valid_jd?(jd, start = ITALY) = valid?(:julian_day, start, jd)
    def julian_leap?(year) = Calendar.whole(:year, year) % 4 == 0

    def gregorian_leap?(year)
      year = Calendar.whole(:year, year)
      year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
    end
    alias leap? gregorian_leap?

    def _load(dump) = allocate.marshal_load(Marshal.load(dump))

    internal

    def build(jd, start, nanoseconds = 0, offset = 0)
      Primitive::Dates.blank(self).place(jd, start, nanoseconds, offset)
    end

    # `day` was the last of the fields that gave `jd`.
    def with_fraction(jd, start, day) = Integer === day ? build(jd, start) : build(jd, start) + dispatch(day) % 1

    def valid?(system, start, *fields)
      return false unless fields.all?(Numeric)
      numbers = fields.map { |field| Calendar.whole(:day, field) }
      !Primitive.send_built_in(Calendar, system, *numbers, Calendar.check_start(start)).nil?
    end
  end
end

class Time
  def to_time = self

  def to_date
    days = Primitive::Times.gregorian_days(dispatch(self).year, dispatch(self).mon, dispatch(self).mday)
    Date.build(days + Date::UNIX_EPOCH, Date::ITALY)
  end

  def to_datetime
    minutes = dispatch(self).hour * 60 + dispatch(self).min
    second = dispatch(self).sec
    seconds = dispatch(self).subsec + minutes * 60 + (second == 60 ? 59 : second)
    DateTime.build(to_date.jd, Date::ITALY, seconds * Date::SECOND, dispatch(self).utc_offset.round)
  end
end
