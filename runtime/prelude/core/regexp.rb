class Regexp
  def self.compile(...) = Primitive::Regexps.new(self, ...)

  def self.try_convert(object)
    return object if Primitive.is_a?(object, Regexp)
    return unless Primitive.responds_to?(object, :to_regexp, true)

    converted = dispatch(object).to_regexp
    return converted if nil.equal?(converted) || Primitive.is_a?(converted, Regexp)

    name = Primitive.class_of(object)
    raise TypeError, "can't convert #{name} to Regexp (#{name}#to_regexp gives #{Primitive.class_of(converted)})"
  end

  def self.union(*patterns)
    patterns = Primitive.try_to_ary(patterns[0]) || patterns if patterns.size == 1
    return Regexp.new("(?!)") if patterns.empty?
    return Regexp.try_convert(patterns[0]) || Regexp.new(Regexp.escape(patterns[0])) if patterns.size == 1

    fixed = nil
    has_ascii = false
    sources = patterns.map do |pattern|
      regexp = Regexp.try_convert(pattern)
      source = regexp ? Primitive::Regexps.grouped(regexp) : Regexp.escape(pattern)
      if regexp ? regexp.fixed_encoding? : !source.ascii_only?
        if fixed && fixed != source.encoding
          raise ArgumentError, "incompatible encodings: #{fixed} and #{source.encoding}"
        end
        fixed = source.encoding
      else
        has_ascii = true
      end
      if has_ascii && fixed && !fixed.ascii_compatible?
        raise ArgumentError, "ASCII incompatible encoding: #{fixed}"
      end
      source.b
    end
    return Regexp.new(sources.join("|")) unless fixed

    bar = fixed.ascii_compatible? || fixed.dummy? ? "|" : "|".encode(fixed).b
    Regexp.new(sources.join(bar).force_encoding(fixed))
  end
end

module Primitive::Regexps
  def self.new(regexp_class, ...)
    regexp = regexp_class.allocate
    dispatch(regexp).initialize(...)
    regexp
  end
end
