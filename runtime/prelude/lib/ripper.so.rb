# Ripper's native half, over Prism: the source is parsed whole, and then its tokens and nodes are told as events.
require "tancho/parsing/options"
require "tancho/parsing/tokens"
require "tancho/ripper/events"
require "tancho/ripper/scanner"
require "tancho/ripper/session"
require "tancho/ripper/states"

class Ripper
  def initialize(source, filename = nil, lineno = nil)
    text = Primitive.try_to_str(source)
    unless text || Primitive.responds_to?(source, :gets)
      raise TypeError, "wrong argument; expected String or IO, but got #{Primitive.class_of(source)}"
    end
    @__filename = nil.equal?(filename) ? "(ripper)" : Primitive.to_str(filename).dup
    first_line = nil.equal?(lineno) ? 1 : Primitive.to_int(lineno)
    @__session = Primitive::Ripping::Session.new(self, text || source, first_line)
  end

  def parse = session.run
  def lineno = session.lineno
  def column = session.column
  def state = session.state
  def token = session.token
  def encoding = session.encoding
  def error? = session.failed?
  def end_seen? = session.end_seen?
  def filename = session && @__filename.dup

  def yydebug = false

  def yydebug=(setting)
    raise NotImplementedError, "Tancho's parser has no trace of its steps" if setting
  end

  def self.dedent_string(text, width)
    text = Primitive.to_str(text)
    removed = columns = 0
    text.each_byte do |byte|
      columns = byte == 9 ? (columns / 8 + 1) * 8 : columns + 1
      break if columns > width || !(byte == 9 || byte == 32)
      removed += 1
    end
    text.replace(text.byteslice(removed..)) if removed > 0
    removed
  end

  private

  def dedent_string(text, width) = Ripper.dedent_string(text, width)

  internal

  def session = @__session || raise(ArgumentError, "method called for uninitialized object")
end
