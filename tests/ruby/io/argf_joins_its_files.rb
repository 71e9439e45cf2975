size = File.readlines(__FILE__).size
ARGV.replace([__FILE__, __FILE__])
size.succ.times { gets }
p $. - size, ARGF.file.lineno, ARGV, $_ == File.foreach(__FILE__).first
p ARGF.readlines.size == size - 1, gets
