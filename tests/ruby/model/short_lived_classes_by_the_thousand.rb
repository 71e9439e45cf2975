# The numbers of dead classes are reused, which no cache may notice.
Marked = Module.new
Base = Class.new { def kind = :base }

def probe(object) = [object.kind, object.is_a?(Marked), object.nil?, !object, object.respond_to?(:extra)]

wrong = 0
60_000.times do |index|
  type = Class.new(Base)
  case index % 5
  when 1 then type.include(Marked)
  when 2 then type.define_method(:extra) { }
  end
  wrong += 1 unless probe(type.new) == [:base, index % 5 == 1, false, false, index % 5 == 2]
  next unless index % 1000 == 7

  record = Struct.new(*Array.new(index / 1000 % 3 + 1) { :"field#{it}" })
  wrong += 1 unless record.new.to_a.size == index / 1000 % 3 + 1
  GC.start
end
p wrong
GC.start
p Base.subclasses.all? { it.superclass == Base }, Base.subclasses.size < 2000
