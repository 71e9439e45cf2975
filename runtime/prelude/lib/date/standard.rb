# Readers of the standard formats. Each gives the fields, or nil. The patterns' groups are named for the fields.
module Primitive::DateStandards
  MONTH = "(?<mon>#{Date::ABBR_MONTHNAMES.compact.join("|")})"
  WEEKDAY = "(?<wday>#{Date::ABBR_DAYNAMES.join("|")})"
  MINUTES = '(?<hour>\d\d):(?<min>\d\d)'
  CLOCK = "#{MINUTES}:(?<sec>\\d\\d)"
  SECONDS = '(?<sec>\d\d)(?:[,.](?<sec_fraction>\d+))?'
  ISO_ZONE = '(?<zone>z|[-+]\d\d(?::?\d\d)?)?'
  BASIC_MINUTES = '(?<hour>\d\d)(?<min>\d\d)'
  BASIC_ZONE = '(?<zone>z|[-+]\d\d(?:\d\d)?)?'
  XML_CLOCK = "#{CLOCK}(?:\\.(?<sec_fraction>\\d+))?"
  XML_ZONE = '(?<zone>z|[-+]\d\d:\d\d)'

  ISO_DAYS = [
    '(?:(?<year>[-+]?\d{2,})|-)-(?<mon>\d\d)?(?:-(?<mday>\d\d))?',
    '(?<year>[-+]?\d{2,})?-(?<yday>\d{3})', '(?<cwyear>\d{4}|\d\d)?-w(?<cweek>\d\d)-(?<cwday>\d)', '-w-(?<cwday>\d)'
  ].join("|")
  BASIC_DAYS = [
    '(?:(?<year>[-+]?(?:\d{4}|\d\d))|--)(?<mon>\d\d)(?<mday>\d\d)', '---(?<mday>\d\d)',
    '(?:(?<year>[-+]?(?:\d{4}|\d\d))|-)(?<yday>\d{3})', '(?:(?<cwyear>\d{4}|\d\d)|-)w(?<cweek>\d\d)(?<cwday>\d)',
    '-w-(?<cwday>\d)'
  ].join("|")

  # The sources of each format's patterns, and the short year from which it means the 1900s.
  FORMATS = {
    iso8601: [
      69, "(?:#{ISO_DAYS})(?:t#{MINUTES}(?::#{SECONDS})?#{ISO_ZONE})?",
      "(?:#{BASIC_DAYS})(?:t?#{BASIC_MINUTES}(?:#{SECONDS})?#{BASIC_ZONE})?",
      "#{MINUTES}(?::#{SECONDS}#{ISO_ZONE})?", "#{BASIC_MINUTES}(?:#{SECONDS}#{BASIC_ZONE})?"
    ],
    rfc3339: [nil, "(?<year>-?\\d{4})-(?<mon>\\d\\d)-(?<mday>\\d\\d)[t\\s]#{XML_CLOCK}#{XML_ZONE}"],
    xmlschema: [
      nil, "(?<year>-?\\d{4,})(?:-(?<mon>\\d\\d)(?:-(?<mday>\\d\\d))?)?(?:t#{XML_CLOCK})?#{XML_ZONE}?",
      "(?:#{XML_CLOCK}|--(?<mon>\\d\\d)(?:-(?<mday>\\d\\d))?|---(?<mday>\\d\\d))#{XML_ZONE}?"
    ],
    rfc2822: [
      50, "(?:#{WEEKDAY}\\s*,\\s+)?(?<mday>\\d\\d?)\\s+#{MONTH}\\s+(?<year>-?\\d{2,})\\s+#{MINUTES}" \
        '(?::(?<sec>\d\d))?\s*(?<zone>[-+]\d{4}|ut|gmt|[ecmp][sd]t|[a-ik-z])'
    ],
    httpdate: [
      69, "#{WEEKDAY}\\s*,\\s+(?<mday>\\d\\d)\\s+#{MONTH}\\s+(?<year>-?\\d{4})\\s+#{CLOCK}\\s+(?<zone>gmt)",
      "(?<wday>#{Date::DAYNAMES.join("|")})\\s*,\\s+(?<mday>\\d\\d)\\s*-\\s*#{MONTH}\\s*-\\s*(?<year>\\d\\d)" \
        "\\s+#{CLOCK}\\s+(?<zone>gmt)",
      "#{WEEKDAY}\\s+#{MONTH}\\s+(?<mday>\\d\\d?)\\s+#{CLOCK}\\s+(?<year>\\d{4})"
    ],
    jisx0301: [
      nil, '[mtshr]?(?<year>\d\d)\.(?<mon>\d\d)\.(?<mday>\d\d)' \
        "(?:t(?:#{MINUTES}(?::(?<sec>\\d\\d)(?:[,.](?<sec_fraction>\\d*))?)?#{ISO_ZONE})?)?"
    ]
  }.freeze
  PATTERNS = {}
  NUMBERS = {}
  [Date::ABBR_MONTHNAMES, Date::ABBR_DAYNAMES].each { |names| names.each_index { |at| NUMBERS[names[at]] = at } }

  def self.iso8601(text) = in_order(read(:iso8601, text), :mday, :yday, :cweek, :cwday)
  def self.xmlschema(text) = read(:xmlschema, text)
  def self.rfc2822(text) = read(:rfc2822, text)
  def self.httpdate(text) = read(:httpdate, text)
  def self.rfc3339(text) = in_order(read(:rfc3339, text), :year, :mon, :mday, :hour, :min, :sec, :zone, :offset)

  def self.jisx0301(text)
    fields = read(:jisx0301, text) or return iso8601(text)
    fields.merge(year: fields[:year] + Primitive::Calendars::ERAS[text[/\A\s*([a-z])/i, 1]&.upcase || "H"][1])
  end

  def self.in_order(fields, *first) = fields&.slice(*first)&.update(fields)
  def self.month_number(name) = NUMBERS[name[0, 3].capitalize]
  def self.weekday_number(name) = NUMBERS[name[0, 3].capitalize]
  def self.fraction(digits) = Rational(digits.to_i, 10**digits.size)

  def self.read(format, text)
    pivot, *sources = FORMATS[format]
    sources.each do |source|
      match = (PATTERNS[source] ||= /\A\s*(?:#{source})\s*\z/i).match(text)
      return fields_of(match, pivot) if match
    end
    nil
  end

  # Turns a match's named groups into fields.
  def self.fields_of(match, pivot = nil)
    fields = {}
    match.named_captures(symbolize_names: true).each { |name, text| fields[name] = field(name, text, pivot) if text }
    fields[:offset] = Primitive::Dates.zone_offset(fields[:zone]) if fields[:zone]
    fields
  end

  def self.field(name, text, pivot)
    case name
    when :zone then text
    when :wday then weekday_number(text)
    when :mon then text.getbyte(0) > "9".ord ? month_number(text) : text.to_i
    when :sec_fraction then fraction(text)
    when :year, :cwyear then text.to_i + (pivot && text.size < 4 ? (text.to_i >= pivot ? 1900 : 2000) : 0)
    else text.to_i
    end
  end
end
