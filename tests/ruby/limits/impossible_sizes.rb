[-> { "a" * 2**50 }, -> { Array.new(2**50) }, -> { "a".ljust(2**50) }, -> { 2**2**40 }, -> { 10**10**10 }].each do
  it.call
rescue NoMemoryError, ArgumentError => error
  p error.class
end
