def Warning.warn(message, category: nil) = puts(message.gsub(__FILE__, "FILE"))

class Sink
  def ignores = nil
  def yields = yield
  def takes(&) = nil
  def shared = nil
  def also_shared = nil
  def handed_nil = nil
end

class Source
  def shared = yield
  def also_shared = yield
end

$VERBOSE = true
sink, none = Sink.new, nil
2.times { sink.ignores {} }
sink.yields {}
sink.takes {}
sink.shared {}
sink.handed_nil(&none)
$VERBOSE = false
Warning[:strict_unused_block] = true
puts "strict"
sink.also_shared {}
