Warning[:experimental] = false

def attempt
  p yield
rescue StandardError, SyntaxError => error
  puts "#{error.class}: #{error.message}"
end

def once(flag)
  size = flag ? 1 : 2
  Ractor.shareable_proc { [flag, size] }.call
end

def later
  size = 1
  Ractor.shareable_proc { size }.call
ensure
  size = 2
end

def parameter(size)
  size += 1
  Ractor.shareable_lambda { size }.call
end

attempt { once(true) }
attempt { later }
attempt { parameter(1) }
