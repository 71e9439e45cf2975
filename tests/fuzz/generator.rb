require_relative "grammar"
require_relative "node"

module Fuzz
  # Makes a terminating program from a seed. Its methods get hot on plain arguments, and then meet awkward ones.
  class Generator
    # `allowed` holds the words that templates may ask for.
    Scope = Data.define(:readable, :allowed) do
      def declare(kind, name) = with(readable: readable.merge(kind => [*readable[kind], name, name]))
      def allow(*words) = with(allowed: allowed | words)
      def forbid(*words) = with(allowed: allowed - words)
    end

    VARIABLES = {
      "int" => %w[c d c d @count $count], "float" => %w[f f @ratio], "any" => %w[w w @any],
      "array" => %w[xs xs ys @array], "string" => %w[s @string], "point" => %w[o o q @point],
      "hash" => %w[h @hash], "proc" => %w[g @proc]
    }.freeze
    PARAMETERS = { "int" => %w[a b a b], "float" => %w[x], "any" => %w[v v] }.freeze
    LOCALS = {
      "c" => "`int_leaf`", "d" => "b", "f" => "x", "w" => "v", "xs" => "`array_leaf`", "ys" => "`array_alias`",
      "s" => "`string_leaf`", "o" => "`point_leaf`", "q" => "`point_alias`", "h" => "`hash_leaf`", "g" => "`proc_leaf`"
    }.freeze
    # Each program uses a few of these kinds' templates, so that the same features meet often.
    THINNED = %w[int float bool any array point statement].freeze
    CROWD = 70

    def initialize(seed)
      @random = Random.new(seed)
      @names = 0
      @theme = pick(Grammar::TEMPLATES["themes"]).pieces.first if @random.rand(2) == 0
      share = pick([0.1, 0.2, 0.4])
      @templates = Grammar::TEMPLATES.to_h do |kind, all|
        [kind, THINNED.include?(kind) ? all.sample((all.size * share).ceil + 2, random: @random) : all]
      end
    end

    def program
      run = method_body(%w[procs helpers return], @random.rand(2..5))
      helper = run.to_s.include?("helper(") ? method_body(%w[yield return], @random.rand(1..2), "`int`") : "0"
      Node.new("program", [
        "class Subject < Base\ndef disturb\n", *disturbances(run.to_s), "end\n",
        "def helper(a, b, x = 0.5, v = nil)\n", helper, "\nend\n",
        "def run(a, b, x, v)\n", run, "\nend\nend\n",
        "$fuse = 0\nsubject = Subject.new\n", *calls
      ])
    end

    private

    def pick(choices) = choices[@random.rand(choices.size)]

    def bare_scope = Scope.new({}, [])

    def statement_from(text) = Node.new("statement", [*fill(Grammar.parse(text), bare_scope, 1), "\n"])

    def disturbances(source)
      fitting = @templates["disturbance"].select { it.need ? source.include?(it.need) : @random.rand(4) == 0 }
      fitting.sample(2, random: @random).map { Node.new("statement", [it.pieces.join, "\n"]) }
    end

    def calls
      fateful_round = @random.rand(6..16)
      plain = "`small`, `argument`, `plain_float`, #{expand("any_argument", bare_scope, 1)}"
      awkward = [
        "`odd_argument`, `small`, `plain_float`, `any_argument`", "`small`, `odd_argument`, `odd_float`, nil",
        "`edge`, `edge`, `odd_float_argument`, `any_argument`", "`small`, `small`, `odd_float`, `any_argument`"
      ]
      Array.new(20) do |round|
        next statement_from("$fuse = #{@random.rand(1..2)}") if round == fateful_round
        arguments = round < 7 || @random.rand(4) == 0 ? plain : pick(awkward)
        statement_from("puts subject.summary((subject.run(#{arguments}) rescue $!.class))")
      end
    end

    def method_body(allowed, length, result = nil)
      scope = Scope.new(VARIABLES.merge(PARAMETERS) { |_, ours, theirs| ours + theirs }, allowed)
      statements = Array.new(length) { statement(scope, @random.rand(2..4)) }
      statements.insert(@random.rand(length), statement_from("tick")) if !result && @random.rand(3) > 0
      statements << Node.new("int", fill(Grammar.parse(result), scope, 2)) if result
      used = LOCALS.keys & statements.join.scan(/(?<![@:\w])[a-z]+\b/)
      shown = (used - ["g"]).select { @random.rand(4) > 0 }
      statements.push("[", *shown.map { statement_from("#{it},") }, "]") unless result
      used |= %w[c d] | { "ys" => "xs", "q" => "o" }.values_at(*used).compact
      Node.new("method", (LOCALS.keys & used).map { statement_from("#{it} = #{LOCALS[it]}") } + statements)
    end

    def statement(scope, depth)
      return Node.new("statement", [expand("statement", scope, depth), "\n"]) unless @theme && @random.rand(2) == 0
      Node.new("body", Array.new(3) { Node.new("statement", [expand(@theme, scope, 0), "\n"]) })
    end

    def body(scope, depth) = Node.new("body", Array.new(@random.rand(1..2)) { statement(scope, depth) })

    def crowded(body)
      names = Array.new(CROWD) { "n#{@names += 1}" }
      before = names.each_with_index.map { |name, index| "#{name} = (b ^ #{index}) + d; $count += #{name} & 1\n" }
      Node.new("body", [before.join, body, "$log << #{names.join(" + ")}\n"])
    end

    def expand(kind, scope, depth)
      leaves = @templates["#{kind}_leaf"]
      if leaves && (depth <= 0 || (kind != "statement" && @random.rand(4) == 0))
        names = scope.readable[kind]
        return Node.new(kind, [pick(names)]) if names && @random.rand(4) > 0
        return Node.new(kind, fill(pick(leaves), scope, 0))
      end
      template = pick(@templates.fetch(kind))
      return expand(kind, scope, depth - 1) if template.need && !scope.allowed.include?(template.need)
      Node.new(kind, fill(template, scope, leaves ? depth - 1 : depth))
    end

    def fill(template, scope, depth)
      declared = []
      template.pieces.each_with_index.map do |piece, index|
        next piece if index.even?
        case piece[0]
        when "=" then pick(VARIABLES[piece[1..]])
        when "1", "2" then declared[piece.to_i - 1]
        when "+"
          declared << "n#{@names += 1}"
          scope = scope.declare(piece[1..], declared.last)
          declared.last
        else hole(piece, scope, depth)
        end
      end
    end

    def hole(kind, scope, depth)
      case kind
      when "operand" then expand("int", scope, 0)
      when "body" then body(scope, depth)
      when "crowded" then crowded(body(scope, depth))
      when "loop" then body(scope.allow("break", "next"), depth)
      when "turn" then body(scope.allow("break").forbid("next"), depth)
      when "catching" then body(scope.allow("throw").forbid("break", "next"), depth)
      # A proc calls no proc, so nothing recurses.
      when "closure" then body(scope.allow("next").forbid("break", "procs"), depth)
      when "int_in_closure" then expand("int", scope.forbid("break", "procs"), depth)
      else expand(kind, scope, depth)
      end
    end
  end
end
