# A local that a later operand assigns keeps its earlier value as an operand.
def ordering
  a = 1
  p a + (a = 10), [a, a += 1, a]
  bump = -> { a += 100 }
  p a + bump.call
  list = [0]
  list[0] += (list = [5]; 1)
  p list
  p [a, <<~TEXT]
    #{a = 2}
  TEXT
end
ordering
