# Converts between dates and Julian day numbers. Days before `start` follow the Julian calendar.
module Primitive::Calendars
  REFORM_RANGE = 2_298_874..2_426_355
  # Japan's eras, latest first: the first day, and the year before the first.
  ERAS = {
    "R" => [2_458_605, 2018], "H" => [2_447_535, 1988], "S" => [2_424_875, 1925], "T" => [2_419_614, 1911],
    "M" => [2_405_160, 1867]
  }.freeze

  def self.check_start(start)
    return start if Date::ITALY.equal?(start)
    start = Primitive.to_float_leniently(start)
    return start if start.infinite? || (start >= REFORM_RANGE.begin && start <= REFORM_RANGE.end)
    Primitive::Warnings.verbose("invalid start is ignored")
    Date::ITALY
  end

  def self.whole(name, value)
    return value if Integer === value
    raise TypeError, "invalid #{name} (not numeric)" unless Numeric === value
    Primitive.to_int(dispatch(value).div(1))
  end

  # An Integer or Rational.
  def self.exact(number)
    return number if Integer === number
    raise TypeError, "expected numeric" unless Numeric === number
    exact = dispatch(number).to_r
    return exact if Rational === exact || Integer === exact
    raise TypeError, "wrong argument type #{Primitive.type_name(exact)} (expected Rational)"
  end

  def self.negated(number)
    Numeric === number ? Primitive::Numbers.negated(number) : raise(TypeError, "expected numeric")
  end

  def self.day_of(time) = Primitive::Times.gregorian_days(time.year, time.mon, time.mday) + Date::UNIX_EPOCH

  # The day that `fields` name in one of the systems below, each of which gives nil if there is none.
  def self.find(system, start, fields)
    numbers = fields.to_a.reverse.map { |name, value| whole(name, value) }.reverse
    Primitive.send_built_in(self, system, *numbers, start) || raise(Date::Error, "invalid date")
  end

  def self.find_civil(year, month, day, start)
    jd = civil(year, month, day, start) if Integer === year && Integer === month && Integer === day
    jd || find(:civil, start, {year:, month:, day:})
  end

  def self.julian_day(jd, _start) = jd

  def self.civil(year, month, day, start)
    month += 13 if month < 0
    return if month < 1 || month > 12
    jd = day < 0 ? first_of_month(year + month / 12, month % 12 + 1, start) + day : day_number(year, month, day, start)
    # Every month after the reform has these days.
    return jd if day >= 1 && day <= 28 && jd > start + 31
    found_year, found_month, found_day = date_of(jd, start)
    jd if found_year == year && found_month == month && (day < 0 || found_day == day)
  end

  def self.ordinal(year, yday, start)
    jd = yday < 0 ? new_year(year + 1, start) + yday : new_year(year, start) + yday - 1
    jd if date_of(jd, start)[0] == year
  end

  def self.commercial(year, week, day, start)
    day += 8 if day < 0
    first, following = first_monday(year, start), first_monday(year + 1, start)
    monday = week < 0 ? following + 7 * week : first + 7 * (week - 1)
    monday + day - 1 if day >= 1 && day <= 7 && monday >= first && monday < following
  end

  # Week one starts on the year's first `first_wday`, and `day` counts from that weekday.
  def self.numbered_week(year, week, day, first_wday, start)
    last = new_year(year, start) + 6
    jd = last - (last + 1 - first_wday) % 7 + 7 * (week - 1) + day
    jd if date_of(jd, start)[0] == year
  end

  def self.new_year(year, start) = first_of_month(year, 1, start)

  def self.first_monday(year, start)
    fourth = new_year(year, start) + 3
    fourth - fourth % 7
  end

  # The year, month and day. Years are counted from March, which puts the leap day last.
  def self.date_of(jd, start)
    days = jd + 32_082
    centuries = 0
    if jd >= start
      centuries = (4 * (jd + 32_044) + 3) / 146_097
      days = jd + 32_044 - 146_097 * centuries / 4
    end
    years = (4 * days + 3) / 1461
    days -= 1461 * years / 4
    months = (5 * days + 2) / 153
    [100 * centuries + years - 4800 + months / 10, (months + 2) % 12 + 1, days - (153 * months + 2) / 5 + 1]
  end

  def self.day_number(year, month, day, start)
    jd = Primitive::Times.gregorian_days(year, month, day) + Date::UNIX_EPOCH
    year -= 1 if month < 3
    jd < start ? jd + year / 100 - year / 400 - 2 : jd
  end

  # The reform may have swallowed the first.
  def self.first_of_month(year, month, start)
    jd = day_number(year, month, 1, start)
    jd > start && day_number(year, month, 1, Date::GREGORIAN) < start ? start.to_i : jd
  end
end
