require "time"
[
  "2001-02-03", "3rd Feb 2001", "Feb 3, 01", "20010203T040506+0900", "Sat, 3 Feb 2001 04:05:06 -0700", "H13.02.03",
  "2001/2/3 4:05 pm EST", "2001-W05-6", "2001-034", "03-Feb-2001", "nothing"
].each { |text| p Date._parse(text).sort }
p Date.strptime("03/02/01", "%d/%m/%y"), DateTime.strptime("981173106 +09:00", "%s %z"), Date.iso8601("2001-W05-6")
p Time.parse("2001-02-03 04:05:06.25 +01:00"), Time.iso8601("2001-02-03T04:05:06Z").httpdate
p((Date.parse("2001-02-30") rescue $!), $~)
p Date.parse("01-02-03", comp: false), Date._iso8601("2001-02", other: 1)
