def collatz_steps(number)
  steps = 0
  until number == 1
    number = number.even? ? number / 2 : number * 3 + 1
    steps += 1
  end
  steps
end

puts (1..60_000).sum { |number| collatz_steps(number) }
