# `defined?(@name)` is answered by the layout, which may differ between objects and change under a hot method.
class Memo
  def value = defined?(@value) ? @value : (@value = nil; :computed)
  def forget = remove_instance_variable(:@value)
  def around = [defined?(@late), yield(self), defined?(@late), @late]
  def self.cached = defined?(@cached) ? @cached : (@cached = 1; :computed)
end

module Marked
  def marked? = defined?(@mark) ? @mark : :unmarked
end
[Object, Integer, String].each { it.include(Marked) }

memo = Memo.new
p Array.new(9000) { [memo.value, Memo.new.value, Memo.cached, memo.around { 0 }, memo.marked?] }.uniq
memo.forget
Memo.remove_instance_variable(:@cached)
p memo.value, memo.value, Memo.cached, Class.new(Memo).cached
p memo.around { it.instance_variable_set(:@late, 1) }, memo.around { it.remove_instance_variable(:@late) }

crowded = Memo.new.tap { |object| 300.times { object.instance_variable_set("@field#{it}", it) } }
p crowded.value, crowded.value
p [1, Memo.new, +"text", crowded].map { [it.marked?, (it.instance_variable_set(:@mark, 2) unless it.frozen?), it.marked?] }
