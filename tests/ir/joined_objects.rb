# Either branch makes a pair, and neither is allocated.
def ordered(a, b) = a < b ? [a, b] : [b, a]

def subject(a, b)
  low, high = ordered(a, b)
  high - low
end
subject(1, 2)
subject(2, 1)
subject(1, 2)
subject(2, 1)
subject(1, 2)
