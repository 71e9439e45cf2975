# Guesses at dates in any common spelling. Each rule cuts what it recognises out of the text.
class Primitive::Dates::FreeForm
  Standards = Primitive::DateStandards

  MONTH = "(#{Date::ABBR_MONTHNAMES.compact.join("|")})"
  ERA = '(ce|bce?|ad|c\.e\.|b\.c\.(?:e\.)?|a\.d\.)'
  SUFFIX = '(?:st|nd|rd|th)'
  NUMBER = '(?<!\d)\d+'
  MERIDIAN = '[ap](?:m\b|\.m\.)'
  ZONE = [
    '(?:gmt|utc?)?[-+]\d+(?:[,.:]\d+(?::\d+)?)?', '(?-i:[[:alpha:].\s]+)(?:standard|daylight)\stime\b',
    '(?-i:[[:alpha:]]+)(?:\sdst)?\b'
  ].join("|")
  AFTER_HOUR = ':\s*\d+(?:\s*:\s*\d+(?:[,.]\d*)?)?|h(?:\s*\d+m?(?:\s*\d+s?)?)?'

  NOISE = %r{[^-+',./:@[:alnum:]\[\]]+}
  WEEKDAY = %r{\b(#{Date::ABBR_DAYNAMES.join("|")})[^-/\d\s]*}i
  CLOCK = /(#{NUMBER}\s*(?:(?:#{AFTER_HOUR})(?:\s*#{MERIDIAN})?|#{MERIDIAN}))(?:\s*(#{ZONE}))?/i
  CLOCK_FIELDS = /\A(\d+)h?(?:[\s:]*(\d+)m?(?:[\s:]*(\d+)(?:[,.](\d+))?s?)?)?(?:\s*(#{MERIDIAN}))?/i
  DAY_FIRST = /('?#{NUMBER})[^-\d\s]*\s*#{MONTH}[^-\d\s']*(?:\s*(?:\b#{ERA})?\s*('?-?\d+(?:#{SUFFIX}\b)?))?/i
  MONTH_FIRST = /\b#{MONTH}[^-\d\s']*\s*('?\d+)[^-\d\s']*(?:\s*+,?\s*+#{ERA}?\s*('?-?\d+))?/i
  DASHED = /('?[-+]?#{NUMBER})-(\d+)-('?-?\d+)/
  JAPANESE = /\b([mtshr])(\d+)\.(\d+)\.(\d+)/i
  DASHED_DAY_FIRST = %r{('?-?#{NUMBER})-#{MONTH}[^-/.]*-('?-?\d+)}i
  DASHED_MONTH_FIRST = %r{\b#{MONTH}[^-/.]*-('?-?\d+)(?:-('?-?\d+))?}i
  SLASHED = %r{('?-?#{NUMBER})/\s*('?\d+)(?:\D\s*('?-?\d+))?}
  DOTTED = /('?-?#{NUMBER})\.\s*('?\d+)\.\s*('?-?\d+)/
  # Parts of a date, some with a pattern that rules them out.
  FRAGMENTS = [
    [/\b(?<cwyear>\d\d|\d{4})?-?w(?<cweek>\d\d)(?:-?(?<cwday>\d))?\b/i], [/-w-(?<cwday>\d)\b/i],
    [/--(?<mon>\d\d)?-(?<mday>\d\d)\b/], [/--(?<mon>\d\d)(?<mday>\d\d)?\b/],
    [/\b(?<year>\d\d|\d{4})-(?<yday>\d{3})\b/, /[,.](?:\d\d|\d{4})-\d{3}\b/], [/\b-(?<yday>\d{3})\b/, /\d-\d{3}\b/],
    [/'(?<year>\d+)\b/], [/\b(?<mon>#{MONTH})\S*/i], [/(?<mday>#{NUMBER})#{SUFFIX}\b/i]
  ].freeze
  DIGIT_RUN = /([-+]?)((?<!\d)\d{2,14})\s*t?\s*(\d{2,6})?(?:[,.](\d*))?(?:\s*(z\b|[-+]\d{1,4}\b|\[[-+]?\d[^\]]*\]))?/i
  # What a run of digits means, by its length.
  RUN_LAYOUTS = {
    2 => {mday: 2}, 3 => {yday: 3}, 4 => {mon: 2, mday: 2}, 5 => {year: 2, yday: 3}, 6 => {year: 2, mon: 2, mday: 2},
    7 => {year: 4, yday: 3}, 8 => {year: 4, mon: 2, mday: 2}, 10 => {year: 4, mon: 2, mday: 2, hour: 2},
    12 => {year: 4, mon: 2, mday: 2, hour: 2, min: 2}, 14 => {year: 4, mon: 2, mday: 2, hour: 2, min: 2, sec: 2}
  }.freeze

  # How databases, logs and JSON write a time.
  TIMESTAMP = /\A(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d):(\d\d)(?:\.(\d+))?(?: ?(Z|UTC|[-+]\d\d:?\d\d))?)?\z/

  def self.fields_in(text, complete)
    match = TIMESTAMP.match(text) or return new(text, complete).fields
    year, mon, mday, hour, min, sec, fraction, zone = match.captures
    fields = zone ? {zone:} : {}
    fields[:hour], fields[:min], fields[:sec] = hour.to_i, min.to_i, sec.to_i if hour
    fields[:sec_fraction] = Standards.fraction(fraction) if fraction
    fields[:year], fields[:mon], fields[:mday] = year.to_i, mon.to_i, mday.to_i
    fields[:offset] = Primitive::Dates.zone_offset(zone) if zone
    fields
  end

  def initialize(text, complete)
    @text = text.gsub(NOISE, " ")
    @complete = complete
    @fields = {}
  end

  def fields
    cut(WEEKDAY) { |name| @fields[:wday] = Standards.weekday_number(name) }
    cut(CLOCK) { |time, zone| clock(zone, *CLOCK_FIELDS.match(time).captures) }
    (named_month if @text.match?(/[a-z]/i)) || numbers || fragment || cut(DIGIT_RUN) { |*parts| digit_run(*parts) }
    cut(/\b(bce?\b|b\.c\.)/i) { @before_christ = true }
    cut(/\A\s*(\d\d?)\s*\z/) { |digits| lone_number(digits.to_i) }
    @fields[:year] = full_year(@fields[:year]) if @fields[:year]
    @fields[:cwyear] = full_year(@fields[:cwyear]) if @fields[:cwyear]
    @fields[:offset] ||= Primitive::Dates.zone_offset(@fields[:zone]) if @fields[:zone]
    @fields
  end

  private

  def take(pattern)
    match = pattern.match(@text)
    @text = match.pre_match << " " << match.post_match if match
    match
  end

  def cut(pattern)
    match = take(pattern)
    yield(*match.captures) if match
    match
  end

  def clock(zone, hour, min, sec, fraction, meridian)
    @fields[:zone] = zone if zone
    @fields[:hour] = meridian ? hour.to_i % 12 + (meridian.start_with?("p", "P") ? 12 : 0) : hour.to_i
    @fields[:min] = min.to_i if min
    @fields[:sec] = sec.to_i if sec
    @fields[:sec_fraction] = Standards.fraction(fraction) if fraction
  end

  def month(name) = Standards.month_number(name).to_s

  def named_month
    cut(DAY_FIRST) { |day, name, era, year| arrange(year, month(name), day, era) } ||
      cut(MONTH_FIRST) { |name, day, era, year| arrange(year, month(name), day, era) }
  end

  def numbers
    cut(DASHED) { |year, month, day| arrange(year, month, day) } ||
      cut(JAPANESE) { |era, *parts| era_date(era, *parts.map { |digits| digits.to_i }) } ||
      cut(DASHED_DAY_FIRST) { |day, name, year| arrange(year, month(name), day) } ||
      cut(DASHED_MONTH_FIRST) { |name, day, year| arrange(year, month(name), day) } ||
      cut(SLASHED) { |year, month, day| arrange(year, month, day) } ||
      cut(DOTTED) { |year, month, day| arrange(year, month, day) }
  end

  def era_date(era, year, mon, mday)
    @fields.update(year: Primitive::Calendars::ERAS[era.upcase][1] + year, mon:, mday:)
  end

  def fragment
    FRAGMENTS.any? do |pattern, obstacle|
      match = take(pattern) unless obstacle&.match?(@text)
      match && @fields.update(Standards.fields_of(match))
    end
  end

  def year?(part) = part && (part.size > 2 || part.start_with?("'"))

  # A long or apostrophised number is the year, wherever it stands; an ordinal is the day.
  def arrange(year, mon, day, era = nil)
    year, mon, day = nil, year, mon if year && !day
    year, day = day, nil if !year && year?(day)
    year, day = day, year[/[-+]?\d+/] if year&.match?(/\d\D/)
    year, mon, day = mon, day, year if year?(mon)
    year, day = day, year if year?(day)
    @complete = false if year&.match?(/[-+]|\d{3}/)
    @before_christ = true if era&.start_with?("b", "B")
    @fields[:year] = year.delete_prefix("'").to_i if year
    @fields[:mon] = mon[/\d+/].to_i if mon
    @fields[:mday] = day[/\d+/].to_i if day
  end

  def digit_run(sign, digits, clock, fraction, zone)
    if (layout = RUN_LAYOUTS[digits.size])
      ends_in_seconds = fraction && !clock
      ends_in_seconds ? split_from_seconds(digits) : split(digits, layout)
      @complete = false if ends_in_seconds ? digits.size == 14 : digits.size >= 8
      @fields[:year] *= -1 if @fields[:year] && sign == "-"
    end
    if clock&.size&.even?
      fraction ? split_from_seconds(clock) : split(clock, {hour: 2, min: 2, sec: 2})
    end
    @fields[:sec_fraction] = Standards.fraction(fraction) if fraction
    zone&.start_with?("[") ? bracketed_zone(zone[1..-2]) : zone && @fields[:zone] = zone
  end

  def bracketed_zone(zone)
    hours, colon, name = zone.partition(":")
    @fields[:zone] = colon.empty? ? hours : name
    @fields[:offset] = Primitive::Dates.zone_offset(colon.empty? && hours.match?(/\A\d/) ? "+#{hours}" : hours + colon)
  end

  def split(digits, layout)
    at = 0
    layout.each do |name, length|
      @fields[name] = digits[at, length].to_i if at < digits.size
      at += length
    end
  end

  def split_from_seconds(digits)
    rest = digits.to_i
    %i[sec min hour mday mon year].first((digits.size + 1) / 2).each do |name|
      rest, @fields[name] = rest.divmod(name == :year ? 10_000 : 100)
    end
  end

  def lone_number(number)
    if @fields[:hour] then @fields[:mday] ||= number if number >= 1 && number <= 31
    elsif @fields[:mday] && number <= 24 then @fields[:hour] = number
    end
  end

  def full_year(year)
    year = 1 - year if @before_christ
    @complete && year >= 0 && year <= 99 ? year + (year >= 69 ? 1900 : 2000) : year
  end
end
