# A constant index that lies before the start of an array that is never allocated.
def store(value)
  [1][-2] = value
rescue IndexError => error
  error.message
end

def read = [1, 2][-3]

p Array.new(1000) { [store(it), read] }.uniq
