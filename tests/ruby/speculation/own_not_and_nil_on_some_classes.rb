class Blank
  def nil? = true
  def ! = :negated
end
Plain, Late, Mixed = Array.new(3) { Class.new }
Nothing = Module.new { def nil? = :mixed_in }

def ask(value) = [value.nil?, !value]
def tally(values) = Array.new(3000) { ask(values[it % values.size]) }.tally

values = [nil, false, 1, 2.5, 1e300, :a, "text", Plain.new, Late.new, Mixed.new]
p tally(values)
p tally(values + [Blank.new])
Late.define_method(:!) { :late }
p tally(values)
Mixed.include(Nothing)
p tally(values)
def (values[7]).nil? = :singleton
p tally(values)
Symbol.define_method(:nil?) { :symbol }
p tally(values)
p((ask(BasicObject.new) rescue $!.class))
