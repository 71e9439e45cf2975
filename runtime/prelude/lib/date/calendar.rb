# not yet closed
class Date
  # Converts between dates and Julian day numbers. Days before `start` follow the Julian calendar.
  module Calendar
    SECOND = 1_000_000_000
    DAY = 86_400 * SECOND
    UNIX_EPOCH = 2_440_588
    # Marshal splits day numbers by this, after which both calendars and the weekdays repeat.
    PERIOD = 213_447_717
    REFORM_RANGE = 2_298_874..2_426_355
    # Japan's eras, latest first: the first day, and the year before the first.
    ERAS = {"R" => [2_458_605, 2018], "H" => [2_447_535, 1988], "S" => [2_424_875, 1925], "T" => [2_419_614, 1911], "M" => [2_405_160, 1867]}.freeze

    class << self
      def check_start(start)
        return start if ITALY.equal?(start)
        start = Primitive.to_float(start)
        return start if start.infinite? || REFORM_RANGE.cover?(start)
        Primitive::Warnings.verbose("invalid start is ignored")
        ITALY
      end

      def check_number(name, value) = Numeric === value ? value : raise(TypeError, "invalid #{name} (not numeric)")

      # The day that `fields` name in one of the systems below, each of which gives nil if there is none.
      def find(system, start, fields)
        __send__(system, *fields.map { |name, value| check_number(name, value).to_i }, start) || raise(Error, "invalid date")
      end

      def find_civil(year, month, day, start)
        jd = civil(year, month, day, start) if Integer === year && Integer === month && Integer === day
        jd || find(:civil, start, {year:, month:, day:})
      end

      def julian_day(jd, _start) = jd

      def civil(year, month, day, start)
        month += 13 if month < 0
        return if month < 1 || month > 12
        jd = day < 0 ? first_of_month(year + month / 12, month % 12 + 1, start) + day : day_number(year, month, day, start)
        # Every month after the reform has these days.
        return jd if day >= 1 && day <= 28 && jd > start + 31
        found_year, found_month, found_day = date_of(jd, start)
        jd if found_year == year && found_month == month && (day < 0 || found_day == day)
      end

      def ordinal(year, yday, start)
        jd = yday < 0 ? new_year(year + 1, start) + yday : new_year(year, start) + yday - 1
        jd if date_of(jd, start)[0] == year
      end

      def commercial(year, week, day, start)
        day += 8 if day < 0
        first, following = first_monday(year, start), first_monday(year + 1, start)
        monday = week < 0 ? following + 7 * week : first + 7 * (week - 1)
        monday + day - 1 if day.between?(1, 7) && monday >= first && monday < following
      end

      # Week one starts on the year's first `first_wday`, and `day` counts from that weekday.
      def numbered_week(year, week, day, first_wday, start)
        last = new_year(year, start) + 6
        jd = last - (last + 1 - first_wday) % 7 + 7 * (week - 1) + day
        jd if date_of(jd, start)[0] == year
      end

      def new_year(year, start) = first_of_month(year, 1, start)

      def first_monday(year, start)
        fourth = new_year(year, start) + 3
        fourth - fourth % 7
      end

      # The year, month and day. Years are counted from March, which puts the leap day last.
      def date_of(jd, start)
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

      private

      def day_number(year, month, day, start)
        jd = Primitive::Times.gregorian_days(year, month, day) + UNIX_EPOCH
        year -= 1 if month < 3
        jd < start ? jd + year / 100 - year / 400 - 2 : jd
      end

      # The reform may have swallowed the first.
      def first_of_month(year, month, start)
        jd = day_number(year, month, 1, start)
        jd > start && day_number(year, month, 1, GREGORIAN) < start ? start.to_i : jd
      end
    end
  end
  private_constant :Calendar
end
