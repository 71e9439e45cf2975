# Reading takes two steps: a reader finds fields such as `:year` in the text, and those are completed to a date.
# not yet closed
class Date
  {Zone: "zone", FreeForm: "free_form", Standard: "standard", Template: "template"}.each do |name, file|
    autoload name, "date/#{file}"
    private_constant name
  end

  class << self
    def _parse(text, complete = true, limit: 128) = read(text, limit) { |checked| FreeForm.new(checked).fields(complete) }

    def parse(text = "-4712-01-01T00:00:00+00:00", complete = true, start = ITALY, limit: 128)
      from_fields(_parse(text, complete, limit:), start)
    end

    def _strptime(text, template = self <= DateTime ? "%FT%T%z" : "%F")
      read(text, nil) { |checked| Template.new(checked).fields(Primitive.to_str(template)) }
    end

    def strptime(text = (is_default = true; nil), template = self <= DateTime ? "%FT%T%z" : "%F", start = ITALY)
      from_fields(is_default ? {jd: 0} : _strptime(text, template), start)
    end

    %i[iso8601 rfc3339 xmlschema rfc2822 rfc822 httpdate jisx0301].each do |standard|
      define_method(:"_#{standard}") do |text, limit: 128|
        text.nil? ? {} : read(text, limit) { |checked| Standard.__send__(standard, checked) || {} }
      end

      define_method(standard) do |text = (is_default = true; nil), start = ITALY, limit: 128|
        from_fields(is_default ? {jd: 0} : __send__(:"_#{standard}", text, limit:), start)
      end
    end

    private

    def read(text, limit)
      text = Primitive.to_str(text)
      raise ArgumentError, "invalid string (not ASCII compatible)" unless text.encoding.ascii_compatible?
      raise ArgumentError, "string length (#{text.bytesize}) exceeds the limit #{limit}" if limit && text.bytesize > limit
      Primitive.keeping_last_match { yield text }
    end

    def from_fields(fields, start)
      raise Error, "invalid date" if fields.nil?
      start = Calendar.check_start(start)
      offset = fields[:offset] || 0
      if fields[:seconds]
        jd, nanoseconds = Calendar::UNIX_EPOCH, (fields[:seconds] + offset) * Calendar::SECOND
        return self <= DateTime ? build(jd, start, nanoseconds, offset) : build(jd + nanoseconds.div(Calendar::DAY), start)
      end
      jd = day_from_fields(fields, start) || raise(Error, "invalid date")
      return build(jd, start) unless self <= DateTime
      seconds = seconds_of_day(fields[:hour] || 0, fields[:min] || 0, fields[:sec] == 60 ? 59 : fields[:sec] || 0) + (fields[:sec_fraction] || 0)
      build(jd, start, seconds * Calendar::SECOND, offset.abs <= 86_400 ? offset.to_i : 0)
    end

    # Goes by the system that most fields belong to. Missing leading fields are today's, and later ones the lowest.
    def day_from_fields(fields, start)
      return fields[:jd] if fields[:jd]
      year, month, day = fields.values_at(:year, :mon, :mday)
      return Calendar.civil(year, month, day, start) if year && month && day
      fields = {wday: fields[:cwday] % 7, **fields} if fields[:cwday] && !fields[:cweek] && !fields[:cwyear]
      systems = [%i[year yday], %i[year mon mday], %i[cwyear cweek cwday], %i[wday], %i[year wnum0 wday], %i[year wnum1 wday], %i[cwyear cweek wday]]
      names = systems.max_by { |system| system.count { |name| fields[name] } }
      known = names.index { |name| fields[name] }
      return (Date.today.jd if self <= DateTime && fields.slice(:hour, :min, :sec).any?) unless known
      today = Date.today if known > 0 || names == [:wday]
      year, second, third = names.each_with_index.map do |name, index|
        index < known ? (name.start_with?("wnum") ? today.strftime(name == :wnum0 ? "%U" : "%W").to_i : today.__send__(name)) : fields[name]
      end
      case names[1]
      when :yday then Calendar.ordinal(year, second || 1, start)
      when :mon then Calendar.civil(year, second || 1, third || 1, start)
      when :cweek then Calendar.commercial(year, second || 1, third == 0 && names[2] == :wday ? 7 : third || 1, start)
      when :wnum0 then Calendar.numbered_week(year, second || 0, third || 0, 0, start)
      when :wnum1 then Calendar.numbered_week(year, second || 0, ((third || 1) - 1) % 7, 1, start)
      else today.jd - today.wday + fields[:wday]
      end
    end
  end
end
