require "coverage"

path = File.join(__dir__, "fixtures/statements.rb")
Coverage.start(lines: true, branches: true, methods: true)
load path
result = Coverage.result.fetch(path)
puts result[:lines].each_with_index.filter_map { |count, index| "#{index + 1}:#{count}" if count }.join(" ")
result[:branches].each { |branching, arms| puts "#{branching.join(" ")} => #{arms.map { it.join(" ") }.join(", ")}" }
puts result[:methods].map { it.join(" ") }.sort
p Coverage.line_stub(path) == result[:lines].map { it && 0 }
