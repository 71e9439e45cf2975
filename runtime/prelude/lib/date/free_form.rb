# not yet closed
class Date
  # Guesses at dates in any common spelling. Each rule cuts what it recognises out of the text.
  class FreeForm
    MONTH = "(#{ABBR_MONTHNAMES.compact.join("|")})"
    ERA = '(?:\b(c\.?e\.?|b\.?c\.?(?:e\.?)?|a\.?d\.?)(?![a-z]))?'
    SUFFIX = '(?:st|nd|rd|th)'
    NUMBER = '(?<!\d)\d+'
    MERIDIAN = '[ap](?:m\b|\.m\.)'
    ZONE = '(?:gmt|utc?)?[-+]\d+(?:[,.:]\d+(?::\d+)?)?|[[:alpha:]][[:alpha:].\s]*(?:standard|daylight)\stime\b|[[:alpha:]]+(?:\sdst)?\b'

    WEEKDAY = /\b(#{ABBR_DAYNAMES.join("|")})[^-\/\d\s]*/i
    CLOCKS = [
      /(#{NUMBER})\s*:\s*(\d+)(?:\s*:\s*(\d+)(?:[,.](\d*))?(?:\s*s\b)?)?(?:\s*(#{MERIDIAN}))?(?:\s*(#{ZONE}))?/i,
      /(#{NUMBER})\s*h(?:\s*(\d+)(?:m(?:\s*(\d+)()s?)?)?)?(?:\s*(#{MERIDIAN}))?(?:\s*(#{ZONE}))?/i,
      /(#{NUMBER})(){0}(){0}(){0}\s*(#{MERIDIAN})(?:\s*(#{ZONE}))?/i
    ].freeze
    DAY_FIRST = /('?#{NUMBER})[^-\d\s]*\s*#{MONTH}[^-\d\s']*(?:\s*#{ERA}\s*('?-?\d+(?:#{SUFFIX}\b)?))?/i
    MONTH_FIRST = /\b#{MONTH}[^-\d\s']*\s*('?\d+)[^-\d\s']*(?:\s*,?\s*#{ERA}\s*('?-?\d+))?/i
    DASHED = /('?[-+]?#{NUMBER})-(\d+)-('?-?\d+)/
    JAPANESE = /\b([mtshr])(\d+)\.(\d+)\.(\d+)/i
    DASHED_DAY_FIRST = /('?-?#{NUMBER})-#{MONTH}[^-.]*-('?-?\d+)/i
    DASHED_MONTH_FIRST = /\b#{MONTH}[^-.]*-('?-?\d+)(?:-('?-?\d+))?/i
    SLASHED = %r{('?-?#{NUMBER})/\s*('?\d+)(?:\D\s*('?-?\d+))?}
    DOTTED = /('?-?#{NUMBER})\.\s*('?\d+)\.\s*('?-?\d+)/
    FRAGMENTS = [
      /\b(?<cwyear>\d\d|\d{4})?-?w(?<cweek>\d\d)(?:-?(?<cwday>\d))?\b/i, /-w-(?<cwday>\d)\b/i,
      /--(?<mon>\d\d)?-(?<mday>\d\d)\b/, /--(?<mon>\d\d)(?<mday>\d\d)?\b/, /(?<![,.])\b(?<year>\d\d|\d{4})-(?<yday>\d{3})\b/,
      /(?<!\d)\B-(?<yday>\d{3})\b/, /'(?<year>\d+)\b/, /\b(?<mon>#{MONTH})\S*/i, /(?<mday>#{NUMBER})#{SUFFIX}\b/i
    ].freeze
    DIGIT_RUN = /('?-?)((?<!\d)\d{2,14})(?:\s*(t)?\s*(\d{2,6})?(?:[,.](\d*))?)?(?:\s*(z\b|[-+]\d{1,4}\b|\[[-+]?\d+[^\]]*\]))?/i
    # What a run of digits means, by its length.
    RUN_LAYOUTS = {
      2 => {mday: 2}, 3 => {yday: 3}, 4 => {mon: 2, mday: 2}, 5 => {year: 2, yday: 3}, 6 => {year: 2, mon: 2, mday: 2},
      7 => {year: 4, yday: 3}, 8 => {year: 4, mon: 2, mday: 2}, 10 => {year: 4, mon: 2, mday: 2, hour: 2},
      12 => {year: 4, mon: 2, mday: 2, hour: 2, min: 2}, 14 => {year: 4, mon: 2, mday: 2, hour: 2, min: 2, sec: 2}
    }.freeze

    def initialize(text)
      @text = text.gsub(%r{[^-+',./:@[:alnum:]\[\]]+}, " ")
      @fields = {}
    end

    def fields(complete)
      @complete = complete
      cut(WEEKDAY) { |name| @fields[:wday] = ABBR_DAYNAMES.index(name.capitalize) }
      CLOCKS.any? { |pattern| cut(pattern) { |*parts| clock(*parts) } }
      date
      cut(/\b(?:bce?\b|b\.c\.(?:e\.)?)/i) { @before_christ = true }
      cut(/\A\s*(\d\d?)\s*\z/) { |digits| lone_number(digits.to_i) }
      @fields.slice(:year, :cwyear).each { |name, year| @fields[name] = full_year(year) }
      @fields[:offset] ||= Zone.offset(@fields[:zone]) if @fields[:zone]
      @fields
    end

    private

    def take(pattern)
      match = pattern.match(@text)
      @text = "#{match.pre_match} #{match.post_match}" if match
      match
    end

    def cut(pattern)
      match = take(pattern)
      yield(*match.captures) if match
      match
    end

    def clock(hour, min, sec, fraction, meridian, zone)
      @fields[:hour] = meridian ? hour.to_i % 12 + (meridian.start_with?("p", "P") ? 12 : 0) : hour.to_i
      @fields.update({min: min&.to_i, sec: sec&.to_i, sec_fraction: fraction_of(fraction), zone:}.compact)
    end

    def fraction_of(digits) = digits && !digits.empty? ? Rational(digits.to_i, 10**digits.size) : nil
    def month(name) = Standard.month_number(name).to_s

    def date
      cut(DAY_FIRST) { |day, name, era, year| arrange(year, month(name), day, era) } ||
        cut(MONTH_FIRST) { |name, day, era, year| arrange(year, month(name), day, era) } ||
        cut(DASHED) { |*parts| arrange(*parts) } ||
        cut(JAPANESE) { |era, year, *rest| arrange((Calendar::ERAS[era.upcase][1] + year.to_i).to_s, *rest) } ||
        cut(DASHED_DAY_FIRST) { |day, name, year| arrange(year, month(name), day) } ||
        cut(DASHED_MONTH_FIRST) { |name, day, year| arrange(year, month(name), day) } ||
        cut(SLASHED) { |*parts| arrange(*parts) } ||
        cut(DOTTED) { |*parts| arrange(*parts) } ||
        FRAGMENTS.any? { |pattern| (match = take(pattern)) && @fields.update(Standard.fields_of(match)) } ||
        cut(DIGIT_RUN) { |*parts| digit_run(*parts) }
    end

    # A long or apostrophised number is the year, wherever it stands; an ordinal is the day.
    def arrange(year, mon, day, era = nil)
      is_year = ->(part) { part&.match?(/'|\d{3}|-\d\d/) }
      year, mon, day = nil, year, mon if year && mon && !day
      year, day = day, nil if !year && is_year.(day)
      year, day = day, year if year&.match?(/\d\D/)
      year, mon, day = mon, day, year if is_year.(mon)
      year, day = day, year if is_year.(day)
      @complete = false if year&.match?(/['+-]|\d{3}/)
      @before_christ = true if era&.start_with?("b", "B")
      @fields[:year] = year.delete("'").to_i if year
      @fields[:mon] = mon[/\d+/].to_i if mon
      @fields[:mday] = day[/\d+/].to_i if day
    end

    def digit_run(prefix, digits, separator, clock, fraction, zone)
      if fraction && !clock && !separator
        names = %i[year mon mday hour min sec].last((digits.size + 1) / 2)
        digits = digits.rjust(digits.size + digits.size % 2, "0")
        layout = names.to_h { |name| [name, name == :year ? digits.size - 10 : 2] }
      else
        layout = prefix == "'" && digits.size == 4 ? {year: 2, mon: 2} : RUN_LAYOUTS.fetch(digits.size, {})
      end
      split(digits, layout)
      @complete = false if layout[:year] == 4
      @fields[:year] *= -1 if layout[:year] && prefix.end_with?("-")
      split(clock, (fraction ? %i[hour min sec].last(clock.size / 2) : %i[hour min sec].first(clock.size / 2)).to_h { [it, 2] }) if clock
      @fields.update({sec_fraction: fraction_of(fraction), zone:}.compact)
      return unless zone&.start_with?("[")
      hours, name = zone[1..-2].split(":", 2)
      @fields.update(zone: name || hours, offset: Zone.offset(hours.match?(/\A\d/) ? "+#{hours}" : hours))
    end

    def split(digits, layout)
      layout.inject(0) do |at, (name, length)|
        @fields[name] = digits[at, length].to_i
        at + length
      end
    end

    def lone_number(number)
      if @fields[:hour] then @fields[:mday] ||= number if number.between?(1, 31)
      elsif @fields[:mday] && number <= 24 then @fields[:hour] = number
      end
    end

    def full_year(year)
      year = 1 - year if @before_christ
      @complete && year.between?(0, 99) ? year + (year >= 69 ? 1900 : 2000) : year
    end
  end
end
