class String
  def unicode_normalize(form = :nfc) = Primitive::Strings.normalize(self, form)
  def unicode_normalize!(form = :nfc) = replace(Primitive::Strings.normalize(self, form))
  def unicode_normalized?(form = :nfc) = Primitive::Strings.normalize(self, form) == self
end

class Encoding::UndefinedConversionError
  def source_encoding = @__source
  def source_encoding_name = @__source_name
  def destination_encoding = @__destination
  def destination_encoding_name = @__destination_name
  def error_char = @__bytes&.b&.force_encoding(@__source)
end

class Encoding::InvalidByteSequenceError
  def source_encoding = @__source
  def source_encoding_name = @__source_name
  def destination_encoding = @__destination
  def destination_encoding_name = @__destination_name
  def error_bytes = @__bytes
  def readagain_bytes = @__again
  def incomplete_input? = @__incomplete
end
