require "prism"

def outline(result)
  notes = (result.errors + result.warnings).map { [it.type, it.message, it.level, it.location.slice] }
  [result.value.inspect, notes, result.comments.map(&:slice), result.magic_comments.map(&:value), result.data_loc&.slice]
end

sources = [
  "", "def größe(a, b = -2**70, *, c: 1.5, &) = a&.b(_x = 3r) { _1 }", "x = 18446744073709551616; $1; :'a\\tb'",
  "# coding: binary\n=begin\n=end\n'\xff'\n__END__\nrest", "1 +", "[#{(1..300).map { "name#{it}" }.join(", ")}]",
  File.read(__FILE__)
]
sources.each do |source|
  dumped = Prism.dump(source)
  p [dumped.encoding, dumped[0, 5], outline(Prism.load(source, dumped)) == outline(Prism.parse(source))]
end
p Prism.load("a", Prism.dump("a", line: -7, scopes: [[:a]])).value.statements.body[0].then { [it.type, it.location.start_line] }
p Prism.dump_file(__FILE__) == Prism.dump(File.read(__FILE__), filepath: __FILE__)

# The library would replace a `warn` that it took for an old one.
p Object.new.respond_to?(:warn)
