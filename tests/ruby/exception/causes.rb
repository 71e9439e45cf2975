def failure
  yield
rescue => error
  error
end

inner = ArgumentError.new("inner")
outer = failure do
  raise inner, "inner", ["a.rb:1", "b.rb:2"]
rescue
  raise TypeError, "outer\nsecond line", ["c.rb:3"]
end
puts outer.full_message(highlight: false)
p failure { raise "alone", cause: nil }.cause
p failure { raise outer.cause, cause: outer }
