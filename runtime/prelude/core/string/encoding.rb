# not yet closed
class String
  def unicode_normalize(form = :nfc) = Primitive::Strings.normalize(self, form)
  def unicode_normalize!(form = :nfc) = replace(Primitive::Strings.normalize(self, form))
  def unicode_normalized?(form = :nfc) = Primitive::Strings.normalize(self, form) == self
end

module Primitive::Strings
  # String#encode, when it has options, errors or arguments to convert.
  def self.encode(text, encodings, options)
    if encodings.empty?
      destination = Encoding.default_internal || text.encoding
      options = { invalid: :replace, undef: :replace, **options.compact } unless destination == text.encoding
    else
      destination = Primitive::Encodings.or_name(encodings[0])
    end
    source = Primitive::Encodings.or_name(encodings.fetch(1, text.encoding))
    converted = Primitive::Transcoding.transcode(text, source, destination) if options.empty? && Encoding === source && Encoding === destination
    converted ||= Primitive::Transcoding::Conversion.encode(text, source, destination, options)
    Primitive.class_of(text).equal?(String) ? converted : Primitive.class_of(text).allocate.replace(converted)
  end
end
