require "yaml"

data = {"mood 😀" => ["é 🎉", "two\nlines 😀\n", "plain é"], "symbol" => :"😀"}
puts data.to_yaml
p YAML.unsafe_load(data.to_yaml) == data
