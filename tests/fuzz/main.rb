# The differential fuzzer. See docs/testing.md.
require_relative "../ruby/extensions/support"
require_relative "engine"
require_relative "generator"
require_relative "shrinker"

module Fuzz
  USAGE = "usage: main.rb TANCHO FIRST_SEED COUNT [--against=RUBY] [--no-shrink] [--keep-going]"
  BATCH = 25
  # Batches take turns at these. The seed alone decides, so that a failure can be repeated.
  MODES = [
    %w[--jit-sync --jit-threshold=2],
    %w[--jit-sync --jit-threshold=5],
    %w[--jit-sync --jit-threshold=3 --jit-stress-deopt=20],
    %w[--jit-sync --jit-threshold=6 --jit-effort=quick],
    %w[--jit-sync --jit-threshold=4 --gc-stress=100 --gc-verify],
    %w[--jit-sync --jit-threshold=1],
    %w[--jit-sync --jit-threshold=6 --jit-stress-deopt=100],
    %w[--jit-sync --jit-threshold=20],
    %w[--jit-sync --jit-threshold=2 --jit-effort=quick --jit-stress-deopt=50],
    %w[--jit-sync --jit-threshold=3 --jit-effort=quick --gc-stress=100 --gc-verify],
    %w[--jit-sync --jit-threshold=3 --jit-without=value-numbers,memory,virtual-objects]
  ].freeze

  # Prints a program that runs by itself, with the first line on which the engines differ.
  def self.report(seed, program, *engines)
    outputs = engines.map { it.run([program]).first.lines }
    line = (0..outputs.map(&:size).max).find { outputs[0][it] != outputs[1][it] } || 0
    puts "# Seed #{seed} differs at line #{line + 1} of its output."
    engines.zip(outputs) { |engine, lines| puts "# #{engine}", "#   #{lines[line, 3]&.join("#   ")}" }
    puts "require #{File.join(__dir__, "support").inspect}", "run_program <<'RUBY'", program.to_s.squeeze("\n"), "RUBY"
  end

  # Stress modes compile a huge method many times over, which the interpreter is spared.
  def self.rerun_if_slow(engine, program, output)
    output.end_with?("died: #{Signal.list["KILL"]}\n.") ? engine.run([program], seconds: CPU_SECONDS * 10).first : output
  end

  def self.main(arguments)
    options, (tancho, first, count) = arguments.partition { it.start_with?("--") }
    abort USAGE unless count
    $stdout.sync = true
    ENV["FUZZ_EXTENSION_#{RUBY_ENGINE}"] = compile("calls")
    oracle = options.join("\n")[/^--against=(.*)/, 1]
    reference = Engine.new(oracle ? [oracle] : [tancho, "--disable-jit"])
    differences = unfinished = 0
    (Integer(first)...Integer(first) + Integer(count)).chunk { it / BATCH }.each do |batch, seeds|
      suspect = Engine.new([tancho, *(MODES[batch % MODES.size] unless oracle)])
      programs = seeds.map { Generator.new(it).program }
      sources = programs.map(&:to_s)
      seeds.zip(programs, reference.run(sources), suspect.run(sources)) do |seed, program, expected, actual|
        if expected.match?(/^(died: |uncaught )/)
          unfinished += 1
          puts "# Seed #{seed} does not finish in #{reference}: #{expected.lines[-2]}"
        elsif expected != actual && expected != rerun_if_slow(suspect, program, actual)
          differences += 1
          Shrinker.new(program, reference, suspect).shrink unless options.include?("--no-shrink")
          report(seed, program, reference, suspect)
          exit 1 unless options.include?("--keep-going")
        end
      end
    end
    puts "#{count} programs, #{differences} differences, #{unfinished} unfinished"
    exit differences + unfinished == 0
  end
end

Fuzz.main(ARGV)
