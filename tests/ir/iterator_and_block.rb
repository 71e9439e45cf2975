# `times` and its block become a loop, with no Proc or environment, and `total` in a register.
def subject(count)
  total = 0
  count.times { |i| total ^= i }
  total
end
subject(2)
subject(2)
