# Pieces of dates in every order, read freely, by template and by the standards.
require "date"
require "zlib"

random = Random.new(7)
pick = ->(choices) { choices[random.rand(choices.size)] }
summary = ->(name, results) { puts "#{name}: #{results.count { it && !it.empty? }} read, #{Zlib.crc32(results.inspect)}" }

words = %w[2001 99 '07 1 03 31 123 0203 010203 20010203 20010203040506 Feb Sept mar. Sat 3rd T Z GMT+9 +0900 -05:00 +9.5 JST
           pm a.m. BC ce 04:05 4:5:6.789 22h 45m W05 H13.02.03 [+9:JST] dst -- 2001-02-03 02/03/2001 3-Feb-2001 1.2.3]
texts = Array.new(400) { Array.new(random.rand(1..4)) { pick[words] + pick[[" ", " ", "", "-", "/", ", "]] }.join }
summary["freely", texts.map { Date._parse(it) }]
summary["without completing", texts.map { Date._parse(it, false) }]

directives = %w[%Y %y %C %m %e %j %H %I %M %S %L %N %p %z %::z %Z %s %Q %a %B %U %W %V %G %g %u %w %F %T %c %v %+ %% %Ey %Od %q]
templates = Array.new(400) { Array.new(random.rand(1..4)) { pick[directives] + pick[[" ", "", "-"]] }.join }
moments = templates.map { DateTime.jd(2_440_000 + random.rand(30_000), random.rand(24), 5, 6.5r, pick[%w[+00:00 -03:30]]) }
summary["by template", templates.zip(moments).map { |template, moment| Date._strptime(moment.strftime(template), template) }]

pieces = %w[2001 01 -02 -03 02 - -- -W05 W05 -6 -034 034 T04 :05 :06 .07 Z +09:00 +0900 2001-02-03 T04:05:06 H13.02.03]
texts = Array.new(400) { Array.new(random.rand(1..4)) { pick[pieces] }.join }
%i[_iso8601 _rfc3339 _xmlschema _jisx0301].each { |reader| summary[reader, texts.map { Date.send(reader, it) }] }

["AUS Central Standard Time", "SA Pacific Daylight Time", "met dst", "WITA", "CHADT", "q", "J", "UTC-0330", "+5.75", "+24:00"].each do |zone|
  p Date._parse("12:00 #{zone}").values_at(:zone, :offset), Date._strptime(zone, "%Z")&.values_at(:offset, :leftover)
end
[["2001 05 6", "%G %V %u"], ["2001 05 0", "%Y %U %w"], ["2001 05 7", "%Y %W %u"], ["2001 366", "%Y %j"], ["-1", "%s"]].each do |arguments|
  p((DateTime.strptime(*arguments).iso8601 rescue $!))
end
