[+"text", [], {}, Class.new, Module.new, proc { }, Time.at(0)].each do |object|
  names = Array.new(600) { :"@v#{it}" }
  names.each_with_index { |name, index| object.instance_variable_set(name, "value #{index}") }
  GC.start
  removed = [0, 2, 300, 599].map { object.remove_instance_variable(names[it]) }
  copy = object.dup
  copy.instance_variable_set(:@v1, :copy)
  p [object.instance_variables.size, object.instance_variables.first(2), removed.last]
  p [:@v1, :@v2, :@v598].map { object.instance_variable_get(it) }, copy.instance_variable_get(:@v598)
end

class Counter
  @count = 0
  def self.step = @count += 1
end
p(5000.times.map { |turn| Counter.instance_variable_set(:"@more#{turn}", turn) if turn % 700 == 0; Counter.step }.last)
Counter.freeze
p((Counter.step rescue $!.class))
