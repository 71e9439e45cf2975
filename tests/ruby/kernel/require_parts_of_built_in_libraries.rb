%w[json json/ext/parser json/ext/generator json/ext/generator/state date_core strscan strscan/strscan digest/loader
   enc/encdb enc/trans/transdb].each { require it }

puts JSON.pretty_generate(JSON::Ext::Parser.new("[1]").parse)
p Date.new(2024, 2, 29).yday, StringScanner.new("12a").scan_integer
