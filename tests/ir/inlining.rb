# Optional and keyword parameters are bound while compiling.
def scale(value, by = 2, offset: 0) = value * by + offset
def subject(value) = scale(value & 255, offset: 1)
subject(5)
subject(5)
