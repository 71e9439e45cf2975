require "date"
p Date.new(1582, 10, 4) + 1, Date.valid_civil?(1582, 10, 10), Date.new(2001, -1, -1), Date.new(1500, 2, 29).gregorian
p Date.new(2020, 1, 31) >> 1, Date.commercial(2020, 53, 7), Date.ordinal(2020, -1).cweek, Date.new(2001) - Date.new(2000)
moment = DateTime.new(2001, 2, 3, 4, 5, 6.5, "+09:00")
p moment, moment.new_offset(0).iso8601(3), moment.to_time, moment + Rational(1, 24), Marshal.load(Marshal.dump(moment))
