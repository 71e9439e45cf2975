require "prism"
require "stringio"

SOURCE = <<~'RUBY'
  # frozen_string_literal: true
  def größe(a, b = 2**70, *rest, key: -1.5, &) = super
  items.each do |item; local|
    item[0] ||= "#{item&.name}: #{_1}" if item in { size: 1.. }
  rescue KeyError => error then retry
  end
  text = <<~TEXT + %w[a b].join + `ls` + :"a b".name
    indented #{1r}
  TEXT
  __END__
  data
RUBY

result = Prism.parse(SOURCE.sub("_1", "item"))
puts result.value.inspect
p result.comments.map(&:slice), result.magic_comments.map(&:key), result.data_loc.slice
p Prism.lex("-> { a (1) }\nwhile b do c do end end\n%w[x]").value.map { |token, state| [token.type, token.value, state] }
p Prism.parse(SOURCE).errors.map { [it.type, it.location.start_line] }
p Prism.parse("x", scopes: [[:x]], line: 7).value.then { [it.statements.body[0].type, it.location.start_line] }
p Prism.parse("[1]", freeze: true).then { [it, it.value, it.value.location, it.value.statements.body].all?(&:frozen?) }
p Prism.parse("it", version: "3.3").success?, Prism.parse_success?("def"), Prism::StringQuery.constant?("A")
p %w[? ! =].map { Prism::StringQuery.constant?("A#{it}".chop!) }, Prism::StringQuery.local?("#{"a" * 99}?".chop!)
p Prism.parse_file(__FILE__).success?, Prism.parse_stream(StringIO.new("1\n__END__\nrest")).value.slice
[-> { Prism.parse(1) }, -> { Prism.parse("", version: "2.0") }, -> { Prism.parse("", none: 1) }].each do |mistake|
  mistake.call
rescue ArgumentError, TypeError => error
  p error.class
end
