require "psych"

class Marks < Psych::Handler
  attr_writer :parser

  def scalar(value, *) = p([value, *@parser.mark.to_a])
end

handler = Marks.new
handler.parser = parser = Psych::Parser.new(handler)
parser.parse("one: two\nlist:\n  - [a, b]\n")
p parser.mark.to_a
