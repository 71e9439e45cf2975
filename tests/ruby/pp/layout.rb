require "pp"

Point = Struct.new(:x, :y)
Label = Data.define(:text)
value = { :name => "first\nsecond", :"odd key" => [Point.new(1..2, Label.new("wide enough to wrap")), Set[1, 2]], 3 => nil }
[120, 50, 12].each { |width| PP.pp(value, $stdout, width) }
puts PP.singleline_pp(value, +"")
pp "a1".match(/(?<letter>\w)(?<rest>x)?/)
p pp, pp(1), pp(1, 2)
