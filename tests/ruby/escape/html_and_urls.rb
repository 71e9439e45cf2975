require "cgi/escape"
require "erb/escape"

puts ERB::Escape.html_escape(%(<a href="x">it's &</a>)), ERB::Escape.html_escape(1)
puts CGI.unescapeHTML("&lt;&#65;&#x42;&unknown;&#;&").dump
puts CGI.escape("a b&é~"), CGI.escapeURIComponent("a b"), CGI.unescape("a+%41%zz%")
