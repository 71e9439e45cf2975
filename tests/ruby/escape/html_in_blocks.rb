require "erb/escape"
require "cgi/escape"

entities = { "&" => "&amp;", "<" => "&lt;", ">" => "&gt;", '"' => "&quot;", "'" => "&#39;" }
texts = (0..70).flat_map { ["a" * it + "<", '"' * it, "é&#{"b" * it}'>=;%"] } << (0..255).map(&:chr).join.b
p texts.all? { ERB::Escape.html_escape(it) == it.gsub(/[&<>"']/, entities) }
p ERB::Escape.html_escape("é<").then { [it, it.ascii_only?, it.size] }
p [1..2, "a".b.."b", nil..nil, "é"..].map { ERB::Escape.html_escape(it).encoding }
p ERB::Escape.html_escape("a<".encode("UTF-16LE"))
