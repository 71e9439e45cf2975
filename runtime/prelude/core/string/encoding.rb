class String
  def encode(destination = (no_destination = true), source = (no_source = true), **options)
    converted = Primitive.string_encode(self, no_destination, destination, no_source ? encoding : source, options)
    Primitive.class_of(self).equal?(String) ? converted : Primitive.class_of(self).allocate.replace(converted)
  end

  def encode!(destination = (no_destination = true), source = (no_source = true), **options)
    Primitive.check_frozen(self)
    replace(Primitive.string_encode(self, no_destination, destination, no_source ? encoding : source, options))
  end

  def unicode_normalize(form = :nfc) = Primitive.string_normalize(self, form)
  def unicode_normalize!(form = :nfc) = replace(Primitive.string_normalize(self, form))
  def unicode_normalized?(form = :nfc) = Primitive.string_normalize(self, form) == self
end

module Primitive
  def self.string_encode(text, no_destination, destination, source, options)
    if no_destination
      destination = Encoding.default_internal
      options = { invalid: :replace, undef: :replace, **options.compact } if destination && destination != text.encoding
      destination ||= text.encoding
    end
    destination = Primitive.encoding_or_name(destination)
    source = Primitive.encoding_or_name(source)
    if options.empty? && Encoding === source && Encoding === destination
      converted = Primitive.transcode(text, source, destination)
      return converted if converted
    end
    Primitive::Conversion.encode(text, source, destination, options)
  end
end
