# A handler that called the next one, instead of jumping to it, would leave at least 16 bytes on the native stack.
# Each statement turns often enough for that to overflow a fiber's stack.
TURNS = 160_000

class Subject
  LIMIT = 1
  attr_accessor :field

  def initialize = @field = 0
  def none = 0
  def one(a) = a
  def two(a, b) = b
  def three(a, b, c) = c
  def four(a, b, c, d) = d
  def optional(a = 1, key: 2) = a
  def closure = proc { 1 }
  def yields = yield + yield(1) + yield(1, 2) + yield(1, 2, 3) + yield(1, 2, 3, 4)
  def returns = yields { return 1 }
end

operands = [%w[int int], %w[int 3], %w[float float], %w[float int], %w[float 3]]
arithmetic = %w[+ - * /].product(operands) + %w[% & | ^ << >>].product(operands.first(2))
tests = %w[< <= > >= == !=].product(operands) + %w[== !=].product([%w[symbol symbol], %w[symbol 3]])
conditions = tests.map { |op, (left, right)| "#{left} #{op} #{right}" } + ["!int", "int.nil?"]
statements = arithmetic.map { |op, (left, right)| "r = #{left} #{op} #{right}" }
statements += conditions.map { "r = #{it}; r = 1 if #{it}; r = 2 unless #{it}" }
statements += <<~'RUBY'.lines
  r = int[int]; r = int[0]; r = array[0]; r = array[int - 2]; array[0] = text; r = array.size; r = table[symbol]
  array << 1; array.pop; table[symbol] = 1; r = text + text; r = text.size
  r = int; r = nil; r = 1.5; r = "s"; r = "#{int}#{text}"; r = [int, int]; r = [int]; r = { int => int }; r = int..int
  a, b = array; a, b = int; r = [*array]; r = proc { 1 }; r = one(1, &:to_s)
  r = @field; @field = int; @field = text; r = field; self.field = 1; r = LIMIT; r = Subject::LIMIT; $global = $global; r = $$
  r = none; r = one(1); r = two(1, 2); r = three(1, 2, 3); r = four(1, 2, 3, 4); r = optional; r = optional(1, key: 3)
  r = closure; r = Subject.new; r = one(*[1]); r = yields { 1 }; r = yields { |a| 1 }; r = yields { |a, b| 1 }
  r = yields { |a, b, c| r = int; one(1) { r }; 1 }; r = returns; r = yields { break 1 }
  r = int&.succ; r = case int when 1 then 2 else 3 end; r = defined?(@field); array.each { r = it }
RUBY

finished = statements.count do |statement|
  Subject.class_eval <<~RUBY
    def turn
      int, float, symbol, text, array, table = 2, 1.5, :a, "text", [1, 2], { a: 1 }
      i = 0
      while i < TURNS
        #{statement}
        i += 1
      end
      i
    end
  RUBY
  Fiber.new { Subject.new.turn }.resume == TURNS
end
puts "#{finished} of #{statements.size} loops finished"
