def swap_until(a, b)
  a, b = b, a + 1 while a < b && b < 100
  a + (a = b)
end
