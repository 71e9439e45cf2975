# A power of two becomes a shift or a mask, and a dividend that cannot be negative needs no correction.
def subject(value) = (value % 1024) / 10 + value / 8
subject(5)
subject(5)
