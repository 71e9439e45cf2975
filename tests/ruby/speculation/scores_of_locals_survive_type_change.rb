# A method like a generated lexer: every guard has scores of live locals to hand to the interpreter.
NAMES = Array.new(80) { "state#{it}" }
steps = NAMES.zip(NAMES.rotate, NAMES.rotate(7)).each_with_index.map do |(name, following, far), index|
  "#{name} = (#{following} + #{far} + input[(turn + #{index}) % input.size]) % 1009; seen[#{index & 3}] = #{name}"
end
eval <<~RUBY
  def scan(input, turns)
    #{NAMES.join(" = ")} = turn = 0
    seen = []
    ratio = 0.5
    while turn < turns
      #{steps.join("\n")}
      ratio = ratio * 0.5 + turn
      turn += 1
    end
    [#{NAMES.join(" + ")}, seen, ratio]
  end
RUBY

plain = Array.new(97) { it * it }
p Array.new(300) { scan(plain, 200) }.uniq
[2**62 - 1, 0.5, Rational(1, 3)].each { p scan([*plain, it], 200) }
