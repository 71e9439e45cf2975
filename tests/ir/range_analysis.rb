# `i < values.size` makes both the bounds check and the overflow check of `i + 1` needless.
def subject(values)
  i = 0
  found = nil
  while i < values.size
    found = values[i]
    i += 1
  end
  found
end
subject([1, 2, 3])
subject([1, 2, 3])
