# Reading takes two steps: a reader finds fields such as `:year` in the text, and those are completed to a date.
class Date
  class << self
    def _parse(text, complete = true, limit: 128, **)
      Primitive::Dates.read(text, limit) { |checked| Primitive::Dates::FreeForm.fields_in(checked, complete) }
    end

    def parse(text = "-4712-01-01T00:00:00+00:00", complete = true, start = ITALY, limit: 128, **)
      from_fields(_parse(text, complete, limit:), start)
    end

    def _strptime(text, template = usual_template) = Primitive::Dates.strptime(text, template)

    def strptime(text = (is_default = true; nil), template = usual_template, start = ITALY)
      from_fields(is_default ? {jd: 0} : _strptime(text, template), start)
    end

    def _iso8601(text, limit: 128, **) = standard_fields(:iso8601, text, limit)
    def _rfc3339(text, limit: 128, **) = standard_fields(:rfc3339, text, limit)
    def _xmlschema(text, limit: 128, **) = standard_fields(:xmlschema, text, limit)
    def _rfc2822(text, limit: 128, **) = standard_fields(:rfc2822, text, limit)
    alias _rfc822 _rfc2822
    def _httpdate(text, limit: 128, **) = standard_fields(:httpdate, text, limit)
    def _jisx0301(text, limit: 128, **) = standard_fields(:jisx0301, text, limit)

    def iso8601(*args, limit: 128, **) = by_standard(:iso8601, limit, *args)
    def rfc3339(*args, limit: 128, **) = by_standard(:rfc3339, limit, *args)
    def xmlschema(*args, limit: 128, **) = by_standard(:xmlschema, limit, *args)
    def rfc2822(*args, limit: 128, **) = by_standard(:rfc2822, limit, *args)
    alias rfc822 rfc2822
    def httpdate(*args, limit: 128, **) = by_standard(:httpdate, limit, *args)
    def jisx0301(*args, limit: 128, **) = by_standard(:jisx0301, limit, *args)

    internal

    def usual_template = self <= DateTime ? "%FT%T%z" : "%F"

    def standard_fields(name, text, limit)
      return {} if text.nil?
      Primitive::Dates.read(text, limit) do |checked|
        Primitive.send_built_in(Primitive::DateStandards, name, checked) || {}
      end
    end

    def by_standard(name, limit, *args)
      raise ArgumentError, "wrong number of arguments (given #{args.size}, expected 0..2)" if args.size > 2
      from_fields(args.empty? ? {jd: 0} : standard_fields(name, args[0], limit), args.fetch(1, ITALY))
    end

    def from_fields(fields, start)
      start = Calendar.check_start(start)
      jd = fields && Primitive::Dates.day_of(fields, start, self <= DateTime)
      raise Error, "invalid date" unless jd
      return build(jd, start) unless self <= DateTime
      second = fields[:sec] == 60 ? 59 : fields[:sec] || 0
      seconds = DateTime.seconds_of_day(fields[:hour] || 0, fields[:min] || 0, second) + (fields[:sec_fraction] || 0)
      build(jd, start, seconds * SECOND, DateTime.checked_offset((fields[:offset] || 0).to_i))
    end
  end
end

module Primitive::Dates
  # The ways of naming a day. Of those in which equally many fields are given, the first counts.
  SYSTEMS = [
    %i[year yday], %i[year mon mday], %i[cwyear cweek cwday], %i[wday], %i[year wnum0 wday], %i[year wnum1 wday]
  ].freeze
  # These count too, but are never completed.
  MIXED_SYSTEMS = [%i[cwyear cweek wday], %i[year wnum0 cwday], %i[year wnum1 cwday]].freeze

  # The readers are loaded at first use, since their patterns take time to compile.
  def self.read(text, limit)
    text = Primitive.to_str(text)
    raise ArgumentError, "invalid string (not ASCII compatible)" unless text.encoding.ascii_compatible?
    if limit && text.bytesize > (limit = Primitive.to_long(limit)) && limit >= 0
      raise ArgumentError, "string length (#{text.bytesize}) exceeds the limit #{limit}"
    end
    @has_readers ||= %w[date/standard date/free_form].each { |feature| require feature }
    Primitive.keeping_last_match { yield text }
  end

  # Adds the fields that are missing, and gives the Julian day number if there is one.
  def self.day_of(fields, start, may_be_today)
    year, month, day = fields[:year], fields[:mon], fields[:mday]
    return Primitive::Calendars.civil(year, month, day, start) if year && month && day && !fields[:yday]
    spread_seconds(fields) if fields[:seconds]
    fields[:sec] = 59 if fields[:sec] && fields[:sec] > 59
    return fields[:jd] if fields[:jd]
    system = [*SYSTEMS, *MIXED_SYSTEMS].max_by { |names| names.count { |name| fields[name] } }
    if system.none? { |name| fields[name] }
      return may_be_today && (fields[:hour] || fields[:min] || fields[:sec]) ? Date.today.jd : nil
    end
    complete(fields, system) if SYSTEMS.include?(system) && ![*system, :hour, :min, :sec].all? { |name| fields[name] }
    fields[:jd] || by_date(fields, start) || by_week(fields, start)
  end

  def self.spread_seconds(fields)
    days, seconds = (fields[:seconds] + (fields[:offset] || 0)).divmod(86_400)
    whole = seconds.floor
    fields.update(jd: Date::UNIX_EPOCH + days, hour: whole / 3600, min: whole / 60 % 60, sec: whole % 60)
    fields[:sec_fraction] = seconds - whole
  end

  # Missing leading fields are today's, and later ones the lowest.
  def self.complete(fields, system)
    today = Date.today
    return fields[:jd] = today.jd - today.wday + fields[:wday] if system == [:wday]
    system.take_while { |name| !fields[name] }.each do |name|
      fields[name] = case name
      when :year then today.year
      when :mon then today.mon
      when :cwyear then today.cwyear
      when :cweek then today.cweek
      else today.strftime(name == :wnum0 ? "%U" : "%W").to_i
      end
    end
    system.each { |name| fields[name] ||= name == :wnum0 || name == :wnum1 || system[1] == :wnum0 ? 0 : 1 }
  end

  def self.by_date(fields, start)
    year, month, day, yday = fields.values_at(:year, :mon, :mday, :yday)
    (year && yday && Primitive::Calendars.ordinal(year, yday, start)) ||
      (year && month && day && Primitive::Calendars.civil(year, month, day, start))
  end

  def self.by_week(fields, start)
    year, cwyear, cweek, from_sunday, from_monday = fields.values_at(:year, :cwyear, :cweek, :wnum0, :wnum1)
    wday = fields[:wday] || (fields[:cwday] == 7 ? 0 : fields[:cwday]) or return
    cwday = fields[:cwday] || (wday == 0 ? 7 : wday)
    (cwyear && cweek && Primitive::Calendars.commercial(cwyear, cweek, cwday, start)) ||
      (year && from_sunday && Primitive::Calendars.numbered_week(year, from_sunday, wday, 0, start)) ||
      (year && from_monday && Primitive::Calendars.numbered_week(year, from_monday, (wday - 1) % 7, 1, start))
  end
end
