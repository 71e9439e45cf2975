require "yaml"

shared = [1, 2.5]
data = { "plain" => "é", "quoted" => "true", "lines" => "a\nb\n", :first => shared, :second => shared }
puts YAML.dump(data)
p YAML.unsafe_load(YAML.dump(data)) == data
p YAML.parse("- a\n- {b: c}").root.children.map { |node| [node.class, node.start_line, node.end_column] }
begin
  YAML.load("a: [1, 2")
rescue Psych::SyntaxError => error
  puts error.message
end
