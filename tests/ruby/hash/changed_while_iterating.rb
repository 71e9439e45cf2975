table = { a: 1, b: 2, c: 3 }
table.each { |key, _| p key; table.delete(:b); table[:c] = 30 }
begin
  table.each_value { table[:d] = 4 }
rescue RuntimeError => error
  puts error.message
end
table[:d] = 4
p table
p table.transform_keys!(a: :c, c: :a)
