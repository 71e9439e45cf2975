ARGV.replace([__FILE__])
2.times { ARGF.gets }
ARGF.rewind
p [$., ARGF.lineno]
ARGF.gets
p [$., ARGF.lineno]
