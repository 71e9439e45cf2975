ENV["TZ"] = "EST5EDT,M3.2.0,M11.1.0"
[[2021, 1, 15, 12], [2021, 7, 15, 12], [2021, 3, 14, 2, 30], [2021, 11, 7, 1, 30]].each do |fields|
  time = Time.local(*fields)
  p [time, time.zone, time.dst?, time.to_i, time + 3600]
end
