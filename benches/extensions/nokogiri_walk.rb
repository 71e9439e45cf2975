# Parses a catalogue and visits every node. It needs the nokogiri gem.
require "nokogiri"

books = Array.new(2000) { %(<book id="b#{it}"><title>Title #{it}</title><price>#{it % 90}.50</price></book>) }
xml = "<catalogue>#{books.join}</catalogue>"

def weigh(node)
  return node.content.size if node.text?
  node.children.sum(node.name.size + node["id"].to_s.size) { weigh(it) }
end

puts 60.times.sum { weigh(Nokogiri::XML(xml).root) }
