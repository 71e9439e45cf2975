# not yet closed
class Date
  # Readers of the standard formats. Each gives the fields, or nil. The patterns' groups are named for the fields.
  module Standard
    MONTH = "(?<mon>#{ABBR_MONTHNAMES.compact.join("|")})"
    WEEKDAY = "(?<wday>#{ABBR_DAYNAMES.join("|")})"
    CLOCK = '(?<hour>\d\d):(?<min>\d\d):(?<sec>\d\d)'
    ISO_ZONE = '(?<zone>z|[-+]\d+(?::?\d\d)?)?'
    ISO_CLOCK = "(?<hour>\\d\\d):(?<min>\\d\\d)(?::(?<sec>\\d\\d)(?:[,.](?<sec_fraction>\\d+))?)?#{ISO_ZONE}"
    BASIC_CLOCK = "(?<hour>\\d\\d)(?<min>\\d\\d)(?:(?<sec>\\d\\d)(?:[,.](?<sec_fraction>\\d+))?)?#{ISO_ZONE}"
    XML_CLOCK = "#{CLOCK}(?:\\.(?<sec_fraction>\\d+))?"
    XML_ZONE = '(?<zone>z|[-+]\d\d:\d\d)'

    ISO_DAYS = [
      '(?:(?<year>[-+]?\d{2,})|-)-(?<mon>\d\d)(?:-(?<mday>\d\d))?', '---(?<mday>\d\d)', '(?<year>[-+]?\d{2,})?-(?<yday>\d{3})',
      '(?<cwyear>\d{4}|\d\d)?-w(?<cweek>\d\d)-(?<cwday>\d)', '-w-(?<cwday>\d)'
    ].join("|")
    BASIC_DAYS = [
      '(?:(?<year>\d{4}|\d\d)|--)(?<mon>\d\d)(?<mday>\d\d)', '(?<year>\d{4}|\d\d)?(?<yday>\d{3})',
      '(?:(?<cwyear>\d{4}|\d\d)|-)w(?<cweek>\d\d)(?<cwday>\d)'
    ].join("|")

    @patterns = Hash.new { |patterns, source| patterns[source] = /\A\s*(?:#{source})\s*\z/i }

    class << self
      def iso8601(text)
        read(text, 69, "(?:#{ISO_DAYS})(?:t#{ISO_CLOCK})?", "(?:#{BASIC_DAYS})(?:t?#{BASIC_CLOCK})?", ISO_CLOCK, BASIC_CLOCK)
      end

      def rfc3339(text) = read(text, nil, "(?<year>-?\\d{4})-(?<mon>\\d\\d)-(?<mday>\\d\\d)[t\\s]#{XML_CLOCK}#{XML_ZONE}")

      def xmlschema(text)
        forms = ["(?<year>-?\\d{4,})(?:-(?<mon>\\d\\d)(?:-(?<mday>\\d\\d))?)?(?:t#{XML_CLOCK})?", XML_CLOCK]
        forms += ['--(?<mon>\d\d)(?:-(?<mday>\d\d))?', '---(?<mday>\d\d)']
        read(text, nil, *forms.map { |form| "#{form}#{XML_ZONE}?" })
      end

      def rfc2822(text)
        day = "(?:#{WEEKDAY}\\s*,\\s+)?(?<mday>\\d\\d?)\\s+#{MONTH}\\s+(?<year>-?\\d{2,})"
        read(text, 50, "#{day}\\s+(?<hour>\\d\\d):(?<min>\\d\\d)(?::(?<sec>\\d\\d))?\\s*(?<zone>[-+]\\d{4}|[a-z]+\\b)")
      end
      alias rfc822 rfc2822

      def httpdate(text)
        read(
          text, 69,
          "#{WEEKDAY}\\s*,\\s+(?<mday>\\d\\d)\\s+#{MONTH}\\s+(?<year>-?\\d{4})\\s+#{CLOCK}\\s+(?<zone>gmt)",
          "(?<wday>#{DAYNAMES.join("|")})\\s*,\\s+(?<mday>\\d\\d)\\s*-\\s*#{MONTH}\\s*-\\s*(?<year>\\d\\d)\\s+#{CLOCK}\\s+(?<zone>gmt)",
          "#{WEEKDAY}\\s+#{MONTH}\\s+(?<mday>\\d\\d?)\\s+#{CLOCK}\\s+(?<year>\\d{4})"
        )
      end

      def jisx0301(text)
        fields = read(text, nil, "[mtshr]?(?<year>\\d\\d)\\.(?<mon>\\d\\d)\\.(?<mday>\\d\\d)(?:t(?:#{ISO_CLOCK})?)?")
        return iso8601(text) unless fields
        fields.merge(year: fields[:year] + Calendar::ERAS[text[/\A\s*([a-z])/i, 1]&.upcase || "H"][1])
      end

      # Turns a match's named groups into fields. Short years from `pivot` up are in the 1900s.
      def fields_of(match, pivot = nil)
        fields = match.named_captures.compact.to_h { |name, text| [name.to_sym, field(name, text, pivot)] }
        fields[:offset] = Zone.offset(fields[:zone]) if fields[:zone]
        fields
      end

      def month_number(name) = ABBR_MONTHNAMES.index(name[0, 3].capitalize)

      private

      def read(text, pivot, *sources)
        sources.each do |source|
          match = @patterns[source].match(text)
          return fields_of(match, pivot) if match
        end
        nil
      end

      def field(name, text, pivot)
        case name
        when "zone" then text
        when "wday" then ABBR_DAYNAMES.index(text[0, 3].capitalize)
        when "mon" then month_number(text) || text.to_i
        when "sec_fraction" then Rational(text.to_i, 10**text.size)
        when "year", "cwyear" then text.to_i + (pivot && text.size < 4 ? (text.to_i >= pivot ? 1900 : 2000) : 0)
        else text.to_i
        end
      end
    end
  end
end
