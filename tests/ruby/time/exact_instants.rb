time = Time.new(2001, 2, 3, 4, 5, Rational(20, 3), "+09:30")
p time, time.round(3), time.floor, time.ceil(1), time.subsec, time - Time.utc(2001), time.getutc.to_a
p Time.utc(-1, 12, 31), Time.utc(10**12, 2, 29).yday, Time.at(-0.25, in: "Z"), Time.new("2020-12-25T00:56:17.5-01:00")
[time, Time.utc(1800), Time.at(1, 5, :nsec, in: -3600)].each { |original| p Marshal.load(Marshal.dump(original)) }
