CLASSES = Array.new(9) { |index| Class.new { define_method(:ping) { } if index.even? } }
OBJECTS = [*CLASSES.map(&:new), 1, nil, :a, 2.5]
def answers = OBJECTS.map { it.respond_to?(:ping) ? 1 : 0 }.join
def settled = Array.new(400) { answers }.uniq

p settled
CLASSES[1].define_method(:ping) { }
p settled
CLASSES[0].class_eval { private :ping }
p settled
CLASSES[3].include(Module.new { def ping; end })
p settled
CLASSES[5].define_method(:respond_to_missing?) { |name, _| name == :ping }
p settled
OBJECTS[7].define_singleton_method(:ping) { }
CLASSES[2].undef_method(:ping)
class Integer; def ping; end; end
p settled
