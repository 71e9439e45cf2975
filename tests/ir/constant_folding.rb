# Constants, and arithmetic on them, leave nothing to run.
WIDTH = 6
def subject = WIDTH * 7 + (1 << 4)
subject
subject
