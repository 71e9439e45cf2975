# The product outgrows a Fixnum, but only its low word is computed.
def subject(seed)
  (seed * 6364136223846793005 + 1) & 0xffffffff
end
subject(1 << 40)
subject(1 << 40)
