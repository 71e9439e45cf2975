require "coverage"

SOURCE = <<~RUBY
  def collatz(number, scale)
    steps = 0
    until number == 1
      number = number.even? ? number / 2 : 3 * number + 1
      steps += 1
    end
    steps * scale
  end
RUBY

def measure(**modes)
  Coverage.setup(eval: true, **modes)
  eval(SOURCE, TOPLEVEL_BINDING, "collatz.rb")
  500.times { collatz(1, 1) }
  Coverage.resume
  1.upto(600) { collatz(it, it > 550 ? 0.5 : 1) }
  p Coverage.result(stop: false, clear: true)["collatz.rb"]
  Coverage.suspend
  1.upto(300) { collatz(it, 1) }
  Coverage.resume
  collatz(6, 1)
  p Coverage.result["collatz.rb"]
end

measure(lines: true, branches: true, methods: true)
measure(oneshot_lines: true)
p Coverage.running?
