# not yet closed
require "date/calendar"

# A day, held as its Julian day number in local time. A DateTime also uses the time of day and the offset.
class Date
  include Comparable

  VERSION = "3.5.1"
  ITALY = 2_299_161
  ENGLAND = 2_361_222
  JULIAN = Float::INFINITY
  GREGORIAN = -Float::INFINITY

  names = ->(words) { words.map { |word| word && word.encode(Encoding::US_ASCII).freeze }.freeze }
  MONTHNAMES = names.([nil, *%w[January February March April May June July August September October November December]])
  ABBR_MONTHNAMES = names.(MONTHNAMES.map { |name| name && name[0, 3] })
  DAYNAMES = names.(%w[Sunday Monday Tuesday Wednesday Thursday Friday Saturday])
  ABBR_DAYNAMES = names.(DAYNAMES.map { |name| name[0, 3] })

  class Error < ArgumentError; end

  autoload :Infinity, "date/infinity"

  class << self
    alias unplaced allocate
    private :unplaced

    def allocate = build(0, ITALY)

    def civil(year = -4712, month = 1, day = 1, start = ITALY)
      start = Calendar.check_start(start)
      build(Calendar.find_civil(year, month, day, start), start)
    end

    def ordinal(year = -4712, yday = 1, start = ITALY) = on_day(:ordinal, start, year:, yday:)
    def commercial(year = -4712, cweek = 1, cwday = 1, start = ITALY) = on_day(:commercial, start, year:, cweek:, cwday:)
    def jd(jd = 0, start = ITALY) = on_day(:julian_day, start, jd:)
    def today(start = ITALY) = build(Time.now.to_date.jd, Calendar.check_start(start))

    def valid_civil?(year, month, day, start = ITALY)
      return valid?(:civil, start, year, month, day) unless Integer === year && Integer === month && Integer === day
      Calendar.civil(year, month, day, Calendar.check_start(start)) ? true : false
    end
    alias valid_date? valid_civil?

    def valid_ordinal?(year, yday, start = ITALY) = valid?(:ordinal, start, year, yday)
    def valid_commercial?(year, week, day, start = ITALY) = valid?(:commercial, start, year, week, day)
    def valid_jd?(jd, start = ITALY) = valid?(:julian_day, start, jd)
    def julian_leap?(year) = Calendar.check_number(:year, year) % 4 == 0
    def gregorian_leap?(year) = Date.julian_leap?(year) && (year % 100 != 0 || year % 400 == 0)
    alias leap? gregorian_leap?

    def _load(dump) = allocate.marshal_load(Marshal.load(dump))

    private

    def build(jd, start, nanoseconds = 0, offset = 0) = unplaced.__send__(:place, jd, start, nanoseconds, offset)

    def of_gregorian(year, month, day) = build(Primitive::Times.gregorian_days(year, month, day) + Calendar::UNIX_EPOCH, ITALY)

    def on_day(system, start, **fields)
      start = Calendar.check_start(start)
      build(Calendar.find(system, start, fields), start)
    end

    def valid?(system, start, *fields)
      fields.all? { |field| field.respond_to?(:to_int) } &&
        !Calendar.__send__(system, *fields.map(&:to_int), Calendar.check_start(start)).nil?
    end
  end

  def initialize(year = -4712, month = 1, day = 1, start = ITALY)
    start = Calendar.check_start(start)
    place(Calendar.find_civil(year, month, day, start), start)
  end

  def jd = @__jd
  def start = @__start.to_f
  def year = @__year
  def mon = @__month
  alias month mon
  def mday = @__day
  alias day mday
  def wday = (@__jd + 1) % 7
  def yday = @__jd - Calendar.new_year(@__year, @__start) + 1
  def cwday = @__jd % 7 + 1
  def cwyear = Calendar.date_of(@__jd - @__jd % 7 + 3, @__start)[0]
  def cweek = (@__jd - Calendar.first_monday(cwyear, @__start)) / 7 + 1
  def mjd = @__jd - 2_400_001
  def ld = @__jd - 2_299_160
  def ajd = moment.quo(Calendar::DAY) - Rational(1, 2)
  def amjd = moment.quo(Calendar::DAY) - 2_400_001
  def day_fraction = @__nanoseconds == 0 && !(DateTime === self) ? 0 : @__nanoseconds.quo(Calendar::DAY)
  def julian? = @__jd < @__start
  def gregorian? = !julian?
  def leap? = julian? ? Date.julian_leap?(@__year) : Date.gregorian_leap?(@__year)
  def infinite? = false

  DAYNAMES.each_with_index { |name, number| define_method(:"#{name.downcase}?") { wday == number } }

  def new_start(start = ITALY) = self.class.__send__(:build, @__jd, Calendar.check_start(start), @__nanoseconds, @__offset)
  def italy = new_start(ITALY)
  def england = new_start(ENGLAND)
  def julian = new_start(JULIAN)
  def gregorian = new_start(GREGORIAN)

  def +(days)
    return moved(@__jd + days, @__nanoseconds) if Integer === days
    exact = days.to_r if Numeric === days
    raise TypeError, "expected numeric" unless Rational === exact
    moved(@__jd, @__nanoseconds + (exact * Calendar::DAY).round)
  end

  def -(other)
    return (since_epoch - other.since_epoch).quo(Calendar::DAY) if Date === other
    Numeric === other ? self + -other : raise(TypeError, "expected numeric")
  end

  def >>(months)
    year, month = (@__year * 12 + @__month - 1 + months).floor.divmod(12)
    day = @__day
    day -= 1 until (jd = Calendar.civil(year, month + 1, day, @__start)) || day == 1
    moved(jd || raise(Error, "invalid date"), @__nanoseconds)
  end

  def <<(months) = Numeric === months ? self >> -months : raise(TypeError, "expected numeric")
  def next_day(days = 1) = self + days
  def prev_day(days = 1) = self - days
  def next_month(months = 1) = self >> months
  def prev_month(months = 1) = self << months
  def next_year(years = 1) = self >> years * 12
  def prev_year(years = 1) = self << years * 12
  def succ = self + 1
  alias next succ

  def step(limit, by = 1)
    return to_enum(:step, limit, by) unless block_given?
    direction = by <=> 0
    raise ArgumentError, "#{by.inspect} not comparable with 0" unless Integer === direction
    date = self
    while direction == 0 || (date <=> limit) * direction <= 0
      yield date
      date += by
    end
    self
  end

  def upto(last, &block) = block ? step(last, 1, &block) : to_enum(:upto, last)
  def downto(last, &block) = block ? step(last, -1, &block) : to_enum(:downto, last)

  def <=>(other)
    return since_epoch <=> other.since_epoch if Date === other
    Numeric === other ? ajd <=> other : Primitive::Numbers.compare(self, other)
  end

  def ===(other)
    return @__jd == other.jd if Date === other
    Numeric === other ? @__jd == other : Primitive::Numbers.compare(self, other)&.zero?
  end

  def eql?(other) = Date === other && self == other
  def hash = since_epoch.hash

  def strftime(template = (is_default = true; "%F")) = is_default ? ascii(template) : fill(template)
  def to_s = numerals
  def iso8601 = numerals
  alias xmlschema iso8601
  def rfc3339 = ascii("%FT%T%:z")
  def rfc2822 = ascii("%a, %-d %b %Y %T %z")
  alias rfc822 rfc2822
  def httpdate = with_offset(0).ascii("%a, %d %b %Y %T GMT")
  def asctime = ascii("%c")
  alias ctime asctime

  def jisx0301
    letter, (_, year_zero) = Calendar::ERAS.find { |_, (first_day)| @__jd >= first_day }
    ascii(letter ? format("%s%02d.%%m.%%d", letter, @__year - year_zero) : "%F")
  end

  def inspect
    day, seconds, nanoseconds = utc_parts
    format("#<%s: %s ((%dj,%ds,%pn),%+ds,%.0fj)>", self.class, self, day, seconds, nanoseconds, @__offset, start)
      .force_encoding(Encoding::US_ASCII)
  end

  def deconstruct_keys(keys) = Primitive::Times.select_keys({year:, month:, day:, yday:, wday:}, keys)
  def to_date = self
  def to_datetime = DateTime.__send__(:build, @__jd, @__start)
  def to_time = Time.local(*Calendar.date_of(@__jd, GREGORIAN))

  def marshal_dump
    day, seconds, nanoseconds = utc_parts
    Primitive::Numbers.copy_named_variables(self, [*day.divmod(Calendar::PERIOD), seconds, nanoseconds, @__offset, start])
  end

  def marshal_load(dump)
    raise TypeError, "expected array" unless Array === dump
    case dump
    in [periods, day, seconds, nanoseconds, offset, start]
      nanoseconds += (seconds + offset) * Calendar::SECOND
      place(periods * Calendar::PERIOD + day, Calendar.check_start(start), nanoseconds, offset)
    in [ajd, offset, start]
      place(0, Calendar.check_start(start), ((ajd + offset + Rational(1, 2)) * Calendar::DAY).round, (offset * 86_400).round)
    else raise TypeError, "invalid size"
    end
    Primitive::Numbers.copy_named_variables(dump, self)
  end

  protected

  # In nanoseconds, which for most dates fit a machine word.
  def since_epoch = (@__jd - Calendar::UNIX_EPOCH) * Calendar::DAY + @__nanoseconds - @__offset * Calendar::SECOND
  def ascii(template) = fill(template).force_encoding(Encoding::US_ASCII)

  private

  # Nanoseconds since the midnight, in UTC, that begins day zero.
  def moment = since_epoch + Calendar::UNIX_EPOCH * Calendar::DAY

  def place(jd, start, nanoseconds = 0, offset = 0)
    @__jd = nanoseconds == 0 ? jd : jd + nanoseconds.div(Calendar::DAY)
    @__nanoseconds = nanoseconds == 0 ? 0 : Primitive::Complexes.whole_if_possible(nanoseconds % Calendar::DAY)
    @__start = start
    @__offset = offset
    @__year, @__month, @__day = Calendar.date_of(@__jd, start)
    self
  end

  def moved(jd, nanoseconds, offset = @__offset) = self.class.__send__(:build, jd, @__start, nanoseconds, offset)
  def with_offset(offset) = moved(@__jd, @__nanoseconds + (offset - @__offset) * Calendar::SECOND, offset)

  def numerals = format("%.4d-%02d-%02d", @__year, @__month, @__day).force_encoding(Encoding::US_ASCII)

  def fill(template)
    Primitive::Times.date_strftime(template, since_epoch, @__offset, zone, [@__year, @__month, @__day, yday])
  end

  def utc_parts
    day, rest = moment.divmod(Calendar::DAY)
    [day, *rest.divmod(Calendar::SECOND)]
  end

  def hour = @__nanoseconds.div(3600 * Calendar::SECOND)
  def min = @__nanoseconds.div(60 * Calendar::SECOND) % 60
  alias minute min
  def sec = @__nanoseconds.div(Calendar::SECOND) % 60
  alias second sec

  def zone
    return (+"+00:00").force_encoding(Encoding::US_ASCII) if @__offset == 0
    format("%s%02d:%02d", @__offset < 0 ? "-" : "+", @__offset.abs / 3600, @__offset.abs / 60 % 60).force_encoding(Encoding::US_ASCII)
  end
end

require "date/date_time"
require "date/reading"

class Time
  def to_time = self
  def to_date = Date.__send__(:of_gregorian, year, month, day)
  def to_datetime = DateTime.civil(year, month, day, hour, min, sec + subsec, utc_offset.quo(86_400), Date::GREGORIAN).italy
end
