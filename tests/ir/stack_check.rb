# A unit that calls keeps its stack check.
def subject(text) = text.upcase
subject("a")
subject("a")
