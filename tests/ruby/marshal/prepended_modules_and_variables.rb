def attempt
  p yield
rescue StandardError, SyntaxError => error
  puts "#{error.class}: #{error.message}"
end

module Loud; end
class Plain; end

class Tagged
  def marshal_dump = [].tap { it.instance_variable_set(:@tag, 7) }
  def marshal_load(_) = nil
end

class Copying
  def marshal_dump = dup
end

object = Plain.new
object.singleton_class.prepend(Loud)
attempt { Marshal.dump(object) }
attempt { Marshal.load(Marshal.dump(object)).singleton_class.ancestors.first }
attempt { Marshal.load("\x04\be:\vStringo:\nPlain\x00") }
attempt { Marshal.load(Marshal.dump(Tagged.new)).instance_variable_get(:@tag) }
attempt { Marshal.dump(Copying.new) }
attempt { Marshal.dump($stdin) }
attempt { Marshal.load("\x04\bIc\nPlain\x06:\a@xi\x06") }
attempt { Marshal.load("\x04\b/\v\\h\\d\\\\\x00") }
