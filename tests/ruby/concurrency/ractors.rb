# Ractors without the standard library: the rules reach code that was hot before, and each has its own threads.
Warning[:experimental] = false

LIST = [1]
$total = 1
class Box
  @items = [1]
  @@count = 1
  outer = 1
  define_method(:captured) { outer }

  class << self
    attr_reader :items

    def direct = @items.size
    def count = @@count
  end
end

READERS = Ractor.make_shareable(%i[constant global attribute variable class_variable closure])
def constant = LIST.size
def global = $total
def attribute = Box.items.size
def variable = Box.direct
def class_variable = Box.count
def closure = Box.new.captured

def try_all
  READERS.map do |name|
    Array.new(3000) { __send__(name) }.sum
  rescue RuntimeError => error
    error.class
  end
end

p try_all, Ractor.new { try_all }.value, try_all

p(Ractor.new do
  helper = Thread.new { sleep }
  own = Class.new { define_method(:answer) { 42 } }
  $stdout = :unused.then { Object.new.tap { |sink| def sink.write(*) = 0 } }
  puts "not shown"
  [Thread.list.size, Thread.main == Thread.current, Ractor.main?, Ractor.count, helper.alive?, own.new.answer]
end.value)

def size_after_move(text, port) = [text.size, port.send(text, move: true) && (text.size rescue $!.class)]
port = Ractor::Port.new
p Array.new(3000) { size_after_move(+"abc", port) }.uniq, port.receive

set = Ractor.make_shareable(Set[[+"a"], 1..2])
p [set.frozen?, set.first.first.frozen?, Ractor.shareable?(set), Ractor.shareable?(Set[[]].freeze)]
p((Ractor.make_shareable([Mutex.new]) rescue $!.class))

factor = 3
triple = Ractor.shareable_lambda { |n| [n].map { it * factor } }
p Ractor.new(triple) { it.call(2) }.value, (Ractor.shareable_proc { port = nil } rescue $!.message)

# shareable_constant_value: literal
NESTED = { names: ["a#{1}"] }
p Ractor.shareable?(NESTED), (begin; COMPUTED = Object.new; rescue Ractor::IsolationError then $!.class; end)
# shareable_constant_value: experimental_copy
original = [+"b"]
COPIED = original
p [Ractor.shareable?(COPIED), original.frozen?]
