# The sum stays unboxed around the loop, and `step` is checked once, in the peeled turn.
def subject(step)
  sum = 0.0
  sum += step while sum < 3.0
  sum
end
subject(1.5)
subject(1.5)
