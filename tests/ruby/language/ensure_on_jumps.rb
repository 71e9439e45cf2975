def returning
  value = 1
  return value
ensure
  value = 2
  puts "returned"
end
p returning

turn = 0
result = while true
  begin
    next if (turn += 1) < 2
    break turn
  ensure
    puts "turn #{turn}"
  end
end
p result

attempts = 0
begin
  raise "again" if (attempts += 1) < 3
rescue
  retry
end
p attempts, $!
