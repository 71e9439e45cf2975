# Calls and `super` that have seen many classes still notice an override, a mixin or a change of visibility.
class Record
  attr_reader :id

  def initialize(id) = @id = id
  def save = [:record]
  def weight(extra = 0) = id + extra
  def heavier?(other) = secret > other.secret

  protected

  def secret = id
end

class Model < Record
  %i[validated logged].each { |name| include Module.new { module_eval "def save = [:#{name}] + super" } }
  def save = [:model] + super
end

module Upper
  refine(Record) { def weight(*) = -1 }
end

CLASSES = Array.new(40) { Class.new(Model) }
RECORDS = CLASSES.each_with_index.map { |model, id| model.new(id) }

def describe(record)
  [record.save, record.weight(1) - record.id, record.is_a?(Comparable), record == RECORDS[0], record.heavier?(RECORDS[9])]
rescue NoMethodError => error
  error.name
end

using Upper
def refined(record) = record.weight

def report(items = RECORDS) = p Array.new(30) { items.map { describe(it) } }.flatten(1).tally

report
p Array.new(30) { RECORDS.sum { refined(it) } }.uniq
CLASSES[20].define_method(:weight) { |*| 100 }
report
p Array.new(30) { RECORDS.sum { refined(it) } }.uniq
Record.prepend(Module.new { def save = [:prepended] + super })
report
CLASSES[21].include(Comparable)
CLASSES[22].define_method(:==) { |_| :same }
CLASSES[23].send(:private, :id)
RECORDS[24].define_singleton_method(:save) { [:single] + super() }
report
Model.ancestors[1].remove_method(:save)
report(RECORDS + [nil, 1.5])
