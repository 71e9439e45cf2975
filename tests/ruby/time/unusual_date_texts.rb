require "time"

["10h30", "2 Jan 2024 10h30 CET", "10h30m15s"].each { p Date._parse(it).sort }
p Date._strptime("1", "%-m")
p((Time.strptime("2023 366", "%Y %j") rescue $!))
p Date.new(2024) === "2024"
p [Date.new(-1, 1, 1), Date.new(12_345, 1, 1), Time.utc(1500).to_date].map(&:to_s)
p Date.valid_date?(1582, 10, 10), Date.valid_date?(2023, 2, 29)
