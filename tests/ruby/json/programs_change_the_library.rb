# What is Ruby in CRuby's json and time can be wrapped, and the native half calls a program's own methods.
require "json"
require "time"

JSON.singleton_class.prepend(Module.new { def parse(source, options = nil) = [:wrapped, super] })
p JSON.load("[1]"), JSON["2"]
Date.singleton_class.prepend(Module.new { def _parse(text, *) = super(text.sub("noon", "12:00 UTC")) })
p Time.parse("2001-02-03 noon")

class Point
  def to_json(state) = { "depth" => state.depth, "indent" => state.indent }.to_json(state)
end
puts JSON.pretty_generate([[Point.new]])
state = JSON::State.new(indent: "\t", array_nl: "\n").freeze
puts state.generate([Point.new]), state.depth, state.dup.tap { it.space = " " }.to_h.slice(:indent, :space)

coder = JSON::Coder.new { |object, is_key| is_key ? "key" : object.class.name }
puts coder.dump({ 1 => Float::NAN, "text" => "\xff", :symbol => JSON::Fragment.new("[ ]"), "range" => 1..2 })
["\"a\\ud83d\"", "\"a\\n\\u12\"", "[1,\n]", "{\"a\":\n\"b\\x\"}", "\"a\\x\n\"", "[é]"].each { p((JSON::Parser.parse(it, nil) rescue $!.message)) }
