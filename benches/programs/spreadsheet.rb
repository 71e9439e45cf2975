# A spreadsheet: formulas are parsed into trees, and cells are recalculated when their inputs change.

Number = Data.define(:value) do
  def evaluate(_sheet) = value
  def references = []
end

Reference = Data.define(:name) do
  def evaluate(sheet) = sheet[name]
  def references = [name]
end

Operation = Data.define(:operator, :left, :right) do
  def evaluate(sheet) = left.evaluate(sheet).public_send(operator, right.evaluate(sheet))
  def references = left.references | right.references
end

Function = Data.define(:name, :arguments) do
  def evaluate(sheet)
    values = arguments.map { |argument| argument.evaluate(sheet) }
    case name
    when "SUM" then values.sum
    when "MAX" then values.max
    when "MIN" then values.min
    when "AVG" then values.sum / values.size
    else raise ArgumentError, "unknown function #{name}"
    end
  end

  def references = arguments.flat_map(&:references).uniq
end

class FormulaParser
  def initialize(text)
    @tokens = text.scan(/[A-Z]+\d*|\d+(?:\.\d+)?|\S/)
  end

  def expression = chain(%w[+ -]) { chain(%w[* /]) { atom } }

  private

  def chain(operators)
    tree = yield
    tree = Operation.new(@tokens.shift.to_sym, tree, yield) while operators.include?(@tokens.first)
    tree
  end

  def atom
    case token = @tokens.shift
    when "(" then expression.tap { @tokens.shift }
    when /\A\d/ then Number.new(token.to_f)
    when /\d\z/ then Reference.new(token)
    else Function.new(token, arguments)
    end
  end

  def arguments
    list = []
    list << expression until @tokens.shift == ")"
    list
  end
end

class Sheet
  attr_reader :evaluations

  def initialize
    @formulas = {}
    @values = {}
    @dependents = Hash.new { |table, name| table[name] = Set.new }
    @evaluations = 0
  end

  def []=(name, text)
    @formulas[name]&.references&.each { |input| @dependents[input].delete(name) }
    @formulas[name] = FormulaParser.new(text).expression
    @formulas[name].references.each { |input| @dependents[input] << name }
    invalidate(name)
  end

  def [](name)
    @values.fetch(name) do
      @evaluations += 1
      @values[name] = @formulas.fetch(name).evaluate(self)
    end
  end

  private

  def invalidate(name)
    @dependents[name].each { |dependent| invalidate(dependent) } if @values.delete(name)
  end
end

COLUMNS = ("A".."T").to_a
ROWS = 60
random = Random.new(11)
sheet = Sheet.new
COLUMNS.each { |column| sheet["#{column}1"] = random.rand(100).to_s }
(2..ROWS).each do |row|
  COLUMNS.each do |column|
    a, b, c = Array.new(3) { "#{COLUMNS[random.rand(COLUMNS.size)]}#{row - 1}" }
    formulas = ["(#{a} + #{b}) / 2", "AVG(#{a}, #{b}, #{c})", "MAX(#{a}, #{b}) * 0.9 + 1", "SUM(#{a}, #{b}) - MIN(#{b}, #{c})"]
    sheet["#{column}#{row}"] = formulas[random.rand(formulas.size)]
  end
end

200.times do |edit|
  sheet["#{COLUMNS[edit % COLUMNS.size]}1"] = "#{random.rand(100)} * 1.5 + #{edit % 7}"
  total = COLUMNS.sum { |column| sheet["#{column}#{ROWS}"] }
  puts format("edit %3d: %.4f", edit, total) if edit % 25 == 0
end
puts "#{sheet.evaluations} evaluations"
