# not yet closed
class Date
  # Reads text by a `strptime` template.
  class Template
    COMPOSITES = {
      "c" => "%a %b %e %H:%M:%S %Y", "D" => "%m/%d/%y", "x" => "%m/%d/%y", "F" => "%Y-%m-%d", "R" => "%H:%M", "r" => "%I:%M:%S %p",
      "T" => "%H:%M:%S", "X" => "%H:%M:%S", "v" => "%e-%b-%Y", "+" => "%a %b %e %H:%M:%S %Z %Y", "n" => " ", "t" => " "
    }.freeze
    # The field, the pattern and the allowed values of each plain number.
    NUMBERS = {
      "de" => [:mday, /\G(?: \d|\d\d?)/, 1..31], "Hk" => [:hour, /\G(?: \d|\d\d?)/, 0..24], "Il" => [:hour, /\G(?: \d|\d\d?)/, 1..12],
      "j" => [:yday, /\G\d{1,3}/, 1..366], "M" => [:min, /\G\d\d?/, 0..59], "m" => [:mon, /\G\d\d?/, 1..12],
      "S" => [:sec, /\G\d\d?/, 0..60], "U" => [:wnum0, /\G(?: \d|\d\d?)/, 0..53], "W" => [:wnum1, /\G(?: \d|\d\d?)/, 0..53],
      "u" => [:cwday, /\G\d/, 1..7], "V" => [:cweek, /\G\d\d?/, 1..53], "w" => [:wday, /\G\d/, 0..6],
      "y" => [:year, /\G\d\d?/, 0..99], "g" => [:cwyear, /\G\d\d?/, 0..99]
    }.flat_map { |letters, rule| letters.chars.product([rule]) }.to_h.freeze
    WEEKDAY = /\G(?:#{(DAYNAMES + ABBR_DAYNAMES).join("|")})/i
    MONTH = /\G(?:#{(MONTHNAMES + ABBR_MONTHNAMES).compact.join("|")})/i
    ZONE = /\G(?:#{FreeForm::ZONE})/i
    PIECE = /%(?:E(?=[cCxXyY])|O(?=[deHImMSuUVwWy])|:{1,3}(?=z))?.|./m

    def initialize(text)
      @text = text
      @at = 0
      @fields = {}
    end

    # Nil if the text does not fit.
    def fields(template)
      return unless follow(template)
      @fields[:leftover] = @text[@at..] if @at < @text.size
      @fields.slice(:year, :cwyear).each { |name, year| @fields[name] = year + 100 * @century } if @century
      @fields[:hour] = @fields[:hour] % 12 + @meridian if @meridian && @fields[:hour]
      @fields
    end

    private

    def follow(template)
      pieces = template.scan(PIECE)
      pieces.each_with_index.all? do |piece, index|
        next directive(piece, pieces[index + 1]) if piece.size > 1
        piece.match?(/\s/) ? take(/\G\s*/) : literal(piece)
      end
    end

    def literal(text) = @text[@at, text.size] == text && @at += text.size

    def take(pattern)
      found = pattern.match(@text, @at)&.[](0)
      @at += found.size if found
      found
    end

    # Takes all digits, unless another number follows at once.
    def long_number(usual_length, following)
      take(following&.match?(/\A(?:\d|%[EO]?[CDdeFGgHIjkLlMmNQRrSsTUuVvWwXxYy])/) ? /\G[-+]?\d{1,#{usual_length}}/ : /\G[-+]?\d+/)
    end

    def set(name, text) = text && @fields[name] = yield(text)

    def directive(piece, following)
      case letter = piece[-1]
      when "A", "a" then set(:wday, take(WEEKDAY)) { |name| ABBR_DAYNAMES.index(name[0, 3].capitalize) }
      when "B", "b", "h" then set(:mon, take(MONTH)) { |name| Standard.month_number(name) }
      when "C" then @century = long_number(2, following)&.to_i
      when "Y", "G"
        @century = nil
        set(letter == "Y" ? :year : :cwyear, long_number(4, following), &:to_i)
      when "L", "N"
        set(:sec_fraction, long_number(letter == "L" ? 3 : 9, following)) { |digits| Rational(digits.to_i, 10**digits.count("0-9")) }
      when "P", "p" then @meridian = take(/\G[ap](?:m|\.m\.)/i)&.then { |mark| mark.start_with?("p", "P") ? 12 : 0 }
      when "s" then set(:seconds, take(/\G-?\d+/), &:to_i)
      when "Q" then set(:seconds, take(/\G-?\d+/)) { |digits| Rational(digits.to_i, 1000) }
      when "Z", "z" then set(:zone, take(ZONE), &:itself) && @fields.update(offset: Zone.offset(@fields[:zone]))
      when "%" then literal("%")
      else COMPOSITES[letter] ? follow(COMPOSITES[letter]) : NUMBERS[letter] ? number(*NUMBERS[letter]) : literal(piece)
      end
    end

    def number(name, pattern, allowed)
      value = take(pattern)&.to_i
      return unless value && allowed.cover?(value)
      @century ||= value >= 69 ? 19 : 20 if name == :year || name == :cwyear
      @fields[name] = value
    end
  end
end
