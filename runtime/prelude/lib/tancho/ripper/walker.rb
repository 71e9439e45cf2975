# Prism's own translation walks the tree. This passes its events on to a Ripper, among the tokens.
require "prism"
require "prism/translation/ripper"

class Primitive::Ripping::Walker < Prism::Translation::Ripper
  def telling(session)
    @session = session
    self
  end

  private

  def bounds(location)
    @location = location
  end

  ::Ripper::SCANNER_EVENT_TABLE.each_key do |event|
    name = :"on_#{event}"
    define_method(name) { |text| @session.value_at(@location.start_offset, name, text) }
  end

  ::Ripper::PARSER_EVENT_TABLE.each do |event, arity|
    name = :"on_#{event}"
    # An event with no parts, such as the start of a list, comes before the text that it is placed at.
    define_method(name) do |*parts|
      @session.tell_tokens_before(@location.end_offset) if arity > 0
      @session.tell(name, *parts)
    end
  end
end
