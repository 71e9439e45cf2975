Primitive.define_builtins("date")

# A day, held as its Julian day number in local time. A DateTime also uses the time of day and the offset.
class Date
  include Comparable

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

  internal

  Calendar = Primitive::Calendars
  SECOND = 1_000_000_000
  DAY = 86_400 * SECOND
  UNIX_EPOCH = 2_440_588
  # Marshal splits day numbers by this, after which both calendars and the weekdays repeat.
  PERIOD = 213_447_717

  public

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
  def ajd = (@__nanoseconds - @__offset * SECOND - DAY / 2).quo(DAY) + @__jd
  def amjd = moment.quo(DAY) - 2_400_001
  def day_fraction = @__nanoseconds == 0 && !(DateTime === self) ? 0 : @__nanoseconds.quo(DAY)
  def julian? = @__jd < @__start
  def gregorian? = !julian?
  def leap? = julian? ? !Calendar.civil(@__year, 2, 29, @__start).nil? : Date.gregorian_leap?(@__year)
  def sunday? = wday == 0
  def monday? = wday == 1
  def tuesday? = wday == 2
  def wednesday? = wday == 3
  def thursday? = wday == 4
  def friday? = wday == 5
  def saturday? = wday == 6

  def new_start(start = ITALY) = self.class.build(@__jd, Calendar.check_start(start), @__nanoseconds, @__offset)
  def italy = new_start(ITALY)
  def england = new_start(ENGLAND)
  def julian = new_start(JULIAN)
  def gregorian = new_start(GREGORIAN)

  def +(days)
    return moved(@__jd + days, @__nanoseconds) if Integer === days
    return moved(@__jd, @__nanoseconds + (days.to_r * DAY).round) if Float === days
    moved(@__jd, @__nanoseconds + Calendar.exact(days) * DAY)
  end

  def -(other)
    return (since_epoch - other.since_epoch).quo(DAY) if Date === other
    self + Calendar.negated(other)
  end

  def >>(months)
    count = @__year * 12 + @__month - 1 + months
    year, month = (Integer === count ? count : Calendar.whole(:month, count)).divmod(12)
    day = @__day
    day -= 1 until (jd = Calendar.civil(year, month + 1, day, @__start)) || day == 1
    moved(jd || raise(Error, "invalid date"), @__nanoseconds)
  end

  def <<(months) = self >> Calendar.negated(months)
  def next_day(days = 1) = self + days
  def prev_day(days = 1) = self - days
  def next_month(months = 1) = self >> months
  def prev_month(months = 1) = self << months
  def next_year(years = 1) = self >> dispatch(years) * 12
  def prev_year(years = 1) = self << dispatch(years) * 12
  def succ = self + 1
  alias next succ

  def step(limit, by = (is_daily = true; 1))
    return is_daily ? to_enum(:step, limit) : to_enum(:step, limit, by) unless block_given?
    direction = Primitive.to_ordering(dispatch(by) <=> 0, by, 0)
    date = self
    while direction == 0 || Primitive.to_ordering(date <=> limit, date, limit) * direction <= 0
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

  def eql?(other) = Date === other && since_epoch == other.since_epoch
  def hash = since_epoch.hash
  def deconstruct_keys(keys) = Primitive::Times.select_keys({year:, month:, day:, yday:, wday:}, keys)
  def to_date = self
  def to_datetime = DateTime.build(@__jd, @__start)
  def to_time = dispatch(Time).local(*Calendar.date_of(@__jd, GREGORIAN))

  private

  def hour = @__nanoseconds.div(3600 * SECOND)
  def min = @__nanoseconds.div(60 * SECOND) % 60
  alias minute min
  def sec = @__nanoseconds.div(SECOND) % 60
  alias second sec

  def initialize_copy(other)
    raise TypeError, "wrong argument type #{Primitive.type_name(other)} (expected Date)" unless Date === other
    other.copy_to(self)
  end

  internal

  # In nanoseconds, which for most dates fit a machine word. A Date that Marshal is still reading has no day yet.
  def since_epoch = @__jd ? (@__jd - UNIX_EPOCH) * DAY + @__nanoseconds - @__offset * SECOND : -UNIX_EPOCH * DAY
  # Nanoseconds since the midnight, in UTC, that begins day zero.
  def moment = since_epoch + UNIX_EPOCH * DAY
  def moved(jd, nanoseconds, offset = @__offset) = self.class.build(jd, @__start, nanoseconds, offset)
  def copy_to(date) = date.place(@__jd, @__start, @__nanoseconds, @__offset)
  def with_offset(offset) = moved(@__jd, @__nanoseconds + (offset - @__offset) * SECOND, offset)

  def place(jd, start, nanoseconds = 0, offset = 0)
    @__jd = nanoseconds == 0 ? jd : jd + nanoseconds.div(DAY)
    @__nanoseconds = nanoseconds == 0 ? 0 : Primitive::Complexes.whole_if_possible(nanoseconds % DAY)
    @__start = start
    @__offset = offset
    @__year, @__month, @__day = Calendar.date_of(@__jd, start)
    self
  end
end

require "date/calendar"
require "date/construction"
require "date/writing"
require "date/date_time"
require "date/reading"
