# A zone file may list leap seconds, and then counts since the epoch include them.
leaps = [[78_796_800, 1], [94_694_401, 2]]
zone = ["TZif", 0, 0, leaps.size, 0, 1, 4].pack("a20N6") + [3600, 0, 0, "ONE"].pack("NCCa4") + leaps.flatten.pack("N*")
path = File.join(ENV.fetch("TMPDIR", "/tmp"), "leap_seconds_#{$$}")
File.binwrite(path, zone)
begin
  ENV["TZ"] = path
  [[1972, 6, 30, 23, 59, 59], [1972, 6, 30, 23, 59, 60], [1972, 7, 1], [1972, 12, 31, 23, 59, 60], [1980, 1, 1, 0, 0, 60], [1960]].each do |fields|
    time = Time.utc(*fields)
    p [time, time.to_i, time + 1, time.getlocal, time.getlocal("-02:00"), Marshal.load(Marshal.dump(time)) == time]
  end
  p Time.local(1972, 7, 1, 0, 59, 60).to_i, Time.new(1973, 1, 1, 1).to_i, Time.at(94_694_401).utc.to_a.first(3)
ensure
  File.delete(path)
end
ENV["TZ"] = "UTC"
p Time.utc(1972, 6, 30, 23, 59, 60), Time.utc(1980).to_i
