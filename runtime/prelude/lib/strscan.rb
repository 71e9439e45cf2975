class StringScanner
  class Error < StandardError; end

  Version = "3.1.6"
  Id = "$Id$"

  Primitive.define_builtins("strscan")
  Primitive::Scanners.install(self)

  def self.must_C_version = self

  def initialize(string, options = nil)
    options = Primitive.try_to_hash(options)
    options&.each_key { raise ArgumentError, "unknown keyword: #{Primitive.inspect(it)}" unless :fixed_anchor == it }
    Primitive::Scanners.reset(self, string, options && options[:fixed_anchor])
  end

  def string=(string)
    Primitive::Scanners.reset(self, string, fixed_anchor?)
  end

  def concat(more)
    string << Primitive.to_str(more)
    self
  end
  alias << concat

  def rest? = !eos?

  def values_at(*keys) = (keys.map { |key| self[key] } if matched?)

  def named_captures
    names = Primitive::Scanners.regexp(self)&.names || []
    names.to_h { |name| [name, self[name]] }
  end

  def scan_integer(base: 10)
    unless base == 10 || base == 16
      raise ArgumentError, "Unsupported integer base: #{Primitive.inspect(base)}, expected 10 or 16"
    end

    Primitive::Scanners.integer(self, base == 16)
  end

  def inspect
    return "#<#{Primitive.class_of(self)} (uninitialized)>" unless Primitive::Scanners.initialized?(self)
    return "#<#{Primitive.class_of(self)} fin>" if eos?

    shown = 5
    after = peek(shown).b
    after << "..." if rest_size > shown
    before = string.byteslice((pos > shown ? pos - shown : 0)...pos).b
    before.prepend("...") if pos > shown
    "#<#{Primitive.class_of(self)} #{pos}/#{string.bytesize} #{pos > 0 ? "#{before.dump} " : ""}@ #{after.dump}>"
  end
end

ScanError = StringScanner::Error unless defined?(ScanError)
