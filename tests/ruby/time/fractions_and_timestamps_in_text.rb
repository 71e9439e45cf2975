require "date"

["2024-02-29 12:30:45.25 +09:00", "2024-02-29 12:30:45.000 Z", "1969-12-31 23:59:59.123456789012 -00:30",
 "2024-01-01 24:00:00.0 UTC"].each do |text|
  p Time.new(text).then { [it, it.subsec] }, Time.new(text, precision: 1), Time.new(text, precision: nil).subsec
end
p (Time.new("2024-01-01 24:00:00.5 UTC") rescue $!.message)

["2024-02-29", "0012-01-02", "2024-13-45 25:61:61", "2024-02-29T01:02:03Z", "2024-02-29 01:02:03.500 UTC",
 "2024-02-29T01:02:03+09:00", "2024-02-29 01:02:03 -0530", "2024-02-29T01:02:03.0+99:99", "2024-02-29 01:02:03UTC"].each do |text|
  p Date._parse(text), Date._parse(text) == Date._parse(" #{text}")
end
