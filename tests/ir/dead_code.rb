# The unused mask goes. With no call left, so does the stack check.
def subject(value)
  value & 15
  value
end
subject(5)
subject(5)
