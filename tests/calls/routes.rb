# Makes each kind of call again and again, and prints what it gives. See docs/testing.md.
ROUTES = {
  direct: "item.NAME(ARGUMENTS)", safe: "item&.NAME(ARGUMENTS)", send: "item.send(:NAME, ARGUMENTS)",
  text: "item.send('NAME', ARGUMENTS)", public_send: "item.public_send(:NAME, ARGUMENTS)",
  send_of_send: "item.send(:send, :NAME, ARGUMENTS)", varying: "item.send(turn.odd? ? :NAME : :bare, ARGUMENTS)",
  varying_twice: "item.send(:send, turn.odd? ? :NAME : :bare, ARGUMENTS)", method: "item.method(:NAME).call(ARGUMENTS)",
  symbol: "block_of(&:NAME).call(item, ARGUMENTS)", symbol_sent: "block_of(&:NAME).send(:call, item, ARGUMENTS)",
  symbol_of_send: "block_of(&:send).call(item, :NAME, ARGUMENTS)", yield: "yielding(item, &:NAME)",
  forwarding: "forward(item, ARGUMENTS)", anonymous: "pass(item, ARGUMENTS)", flagged: "flag(item, ARGUMENTS)",
  super: "item.above_NAME(ARGUMENTS)", lambda: "LAMBDAS[:NAME].call(ARGUMENTS)", proc: "PROCS[:NAME].(ARGUMENTS)",
  lambda_by_symbol: "block_of(&:call).call(LAMBDAS[:NAME], ARGUMENTS)", new: "MAKERS[:NAME].new(ARGUMENTS).got",
  new_by_symbol: "block_of(&:new).call(MAKERS[:NAME], ARGUMENTS).got", new_sent: "MAKERS[:NAME].send(:new, ARGUMENTS).got"
}.freeze
ARGUMENTS = [
  "", "1", "1, 2", "[1, 2]", "*[]", "*one", "1, *one", "*pair", "key: 1", "1, key: 2", "{ key: 1 }", "**none", "1, **none",
  "**some", "*one, **some", "*[some]", "*flagged", "**nil", "&nil", "&given", "1, &:succ", "&proc { :literal }"
].freeze
PARAMETERS = {
  bare: "", single: "a", optional: "a = 5, b = a", rest: "*a", keyword: "key: 5", mixed: "a = 5, key:", options: "*a, **b",
  block: "a = 5, &b", spread: "(a, b)"
}.freeze
OTHER_NAMES = %i[defined reader writer= absent hidden guarded to_s frozen? then].freeze
TURNS = 24

def report(parameters) = "[#{parameters.scan(/\b(?:a|b|key)\b/).uniq.join(", ")}].map { Proc === it ? it.call(1) : it }"

class Target
  PARAMETERS.each { |name, parameters| class_eval "def #{name}(#{parameters}) = [#{report(parameters)}, block_given?]" }
  define_method(:defined) { |a = 5, key: 6, &b| [a, key, b&.call(1)] }
  attr_reader :reader
  attr_writer :writer

  def initialize = @reader = 7
  def to_s = "target"
  def inspect = "a target"
  def method_missing(name, *a, **b) = name == :absent ? [a, b, block_given?] : super
  private def hidden(*) = :hidden
  protected def guarded(*) = :guarded
end

NAMES = [*PARAMETERS.keys, *OTHER_NAMES].freeze
LAMBDAS = PARAMETERS.transform_values { eval "->(#{it}) { #{report(it)} }" }.freeze
PROCS = PARAMETERS.transform_values { eval "proc { |#{it}| #{report(it)} }" }.freeze
MAKERS = PARAMETERS.transform_values do |parameters|
  Class.new { class_eval "attr_reader :got; def initialize(#{parameters}) = @got = #{report(parameters)}" }
end.freeze
ABOVE = NAMES.grep(/\w\z/).map { "def #{it}(...) = super; def above_#{it}(...) = self.#{it}(...)" }.join("\n")
ITEMS = Array.new(6) { |index| Class.new(Target) { class_eval ABOVE if index.odd? }.new }.freeze

def block_of(&block) = block

def source(route, name, arguments)
  yielded = arguments.start_with?("&") || arguments.include?(", &") ? "" : arguments
  text = <<~RUBY
    def locals = [[1], [1, 2], {}, { key: 3 }, [Hash.ruby2_keywords_hash({ key: 4 })], proc { :given }]
    def yielding(item) = (one, pair, none, some, flagged, given = locals; yield(item, #{yielded}))
    def forward(item, ...) = item.WORD(...)
    def pass(item, *, **, &) = item.WORD(*, **, &)
    ruby2_keywords def flag(item, *all, &block) = item.WORD(*all, &block)
    def run(item, turn) = (one, pair, none, some, flagged, given = locals; #{ROUTES[route]})
  RUBY
  text.gsub("WORD", name.to_s.chomp("=")).gsub("NAME", name.to_s).gsub("ARGUMENTS", arguments).gsub(", )", ")")
end

def outcome(caller, turn, classes)
  caller.run(ITEMS[turn % classes], turn).inspect.gsub(/0x\h+/, "")
rescue ArgumentError, NameError, TypeError, LocalJumpError => error
  [error.class, error.message.gsub(/0x\h+/, "")]
end

def compile(...)
  Class.new.tap { |made| made.class_eval(source(...)) }.new
rescue SyntaxError
  nil
end

$VERBOSE = nil
combinations = ROUTES.keys.product(NAMES, ARGUMENTS, [1, 2, 6]).reject do |route, name|
  (ROUTES[route].match?(/[A-Z]S\[/) && !PARAMETERS.key?(name)) || (name == :writer= && !ROUTES[route].include?(":NAME"))
end
combinations.each_slice(Integer(ARGV.first || 1)) do |(route, name, arguments, classes), *|
  caller = compile(route, name, arguments) or next
  puts "#{route} #{name}(#{arguments}) on #{classes}: #{Array.new(TURNS) { outcome(caller, it, classes) }.tally}"
end
