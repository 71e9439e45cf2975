require "date"

# Reading and writing Times in the common formats.
class Time
  VERSION = "0.4.2"

  class << self
    def zone_offset(zone, year = now.year)
      name = zone.upcase
      if name.match?(/\A(?:[-+]\d\d(?::?\d\d){0,2}|UTC?|GMT|[ECMP][SD]T|[A-IK-Z])\z/)
        return Date._strptime(name, "%z")[:offset]
      end
      [1, 7].map { |month| local(year, month, 1) }.find { |time| time.zone.upcase == name }&.utc_offset
    end

    def parse(text, now = self.now)
      fields = Date._parse(text, !block_given?)
      fields[:year] = yield fields[:year] if fields[:year] && block_given?
      from_fields(text, fields, now)
    end

    def strptime(text, template, now = self.now)
      fields = Date._strptime(text, template)
      raise ArgumentError, "invalid date or strptime format - '#{text}' '#{template}'" if fields.nil?
      if (seconds = fields[:seconds])
        fraction = fields[:sec_fraction] || 0
        time = at(seconds < 0 ? seconds - fraction : seconds + fraction)
        return fields[:zone] ? in_zone(time, fields[:zone], zone_offset(fields[:zone])) : time
      end
      fields[:year] = yield fields[:year] if fields[:year] && block_given?
      if (fields[:cwyear] && !fields[:year]) || ((fields[:cwday] || fields[:cweek] || fields[:wnum0] || fields[:wnum1]) && !fields[:mday])
        date = Date.strptime(text, template)
        fields.update(year: date.year, mon: date.mon, mday: date.mday)
      end
      from_fields(text, fields, now)
    end

    def rfc2822(text)
      tidy = text.gsub(/\s*:\s*/, ":").sub(/,\s*/, ", ")[/\A.*?:\d\d\s+(?:[-+]\d{4}|[a-z]+)/im]
      fields = Date._rfc2822(tidy, limit: nil)
      raise ArgumentError, "not RFC 2822 compliant date: #{text.inspect}" if fields.empty?
      from_fields(text, fields, nil)
    end
    alias rfc822 rfc2822

    def httpdate(text)
      fields = Date._httpdate(text, limit: nil)
      raise ArgumentError, "not RFC 2616 compliant date: #{text.inspect}" if fields.empty?
      from_fields(text, fields.merge(zone: "UTC"), nil)
    end

    def xmlschema(text)
      pattern = /\A\s*(-?\d+)-(\d\d)-(\d\d)T(\d\d):(\d\d):(\d\d)(\.\d+)?(Z|[-+]\d\d(?::?\d\d)?)?\s*\z/i
      *numbers, fraction, zone = pattern.match(text)&.captures
      raise ArgumentError, "invalid xmlschema format: #{text.inspect}" if numbers.empty?
      from_fields(text, {**%i[year mon mday hour min sec].zip(numbers.map(&:to_i)).to_h, sec_fraction: fraction.to_r, zone:}, nil)
    end
    alias iso8601 xmlschema

    private

    # Fields missing before the first given come from `now`, and later ones are the lowest.
    def from_fields(text, fields, now)
      names = %i[year mon mday hour min sec sec_fraction]
      fields = fields.merge(month_and_day(fields[:year] || now.year, fields[:yday])) if fields[:yday] && !fields[:mday]
      known = names.index { |name| fields[name] }
      raise ArgumentError, "no time information in #{text.inspect}" unless known
      offset = fields[:zone] && zone_offset(fields[:zone], fields[:year] || now&.year || 1970)
      now = now.getlocal(offset) if known > 0 && now.respond_to?(:getlocal)
      *parts, sec, fraction = names.zip([1970, 1, 1, 0, 0, 0, 0]).each_with_index.map do |(name, lowest), index|
        index < known && now ? now.__send__(name == :mday ? :day : name) : fields[name] || lowest
      end
      offset ? in_zone(utc(*parts, sec + fraction) - offset, fields[:zone], offset) : local(*parts, sec + fraction)
    end

    def month_and_day(year, yday)
      raise ArgumentError, "yday #{yday} out of range" unless yday.between?(1, Date.leap?(year) ? 366 : 365)
      date = Date.new(year, 1, 1, Date::GREGORIAN) + (yday - 1)
      {year: date.year, mon: date.mon, mday: date.mday}
    end

    # Prefers the system's zone when its offset is the one wanted.
    def in_zone(time, zone, offset)
      return time.utc if %w[Z -00:00 -0000 -00 UTC].include?(zone.upcase)
      offset.nil? || time.localtime.utc_offset == offset ? time.localtime : time.localtime(offset)
    end
  end

  def rfc2822 = strftime("%a, %d %b %Y %T #{utc? ? "-0000" : "%z"}")
  alias rfc822 rfc2822

  def httpdate = getutc.strftime("%a, %d %b %Y %T GMT")
end
