class CGI
  # The native half comes first, and leaves to these methods the text that is not compatible with ASCII.
  module Escape
    @@accept_charset = Encoding::UTF_8

    # Lets the block rewrite a compatible form of the text.
    rewrite = lambda do |text, &change|
      plain = Encoding::Converter.asciicompat_encoding(text.encoding) ? text.encode(Encoding::UTF_8) : text.b
      result = change.call(plain)
      result.encoding == Encoding::BINARY ? result.force_encoding(text.encoding) : result.encode(text.encoding)
    end
    %i[escapeHTML unescapeHTML].each do |name|
      define_method(name) { |text| rewrite.call(text) { |plain| CGI.public_send(name, plain) } }
    end
    %i[escape unescape escapeURIComponent unescapeURIComponent].each do |name|
      define_method(name) { |text, *| CGI.public_send(name, text.b).force_encoding(text.encoding) }
    end

    # Matches the opening and closing tags of the elements, given how brackets are spelt.
    tags = lambda do |elements, opening, inside, closing|
      names = (Array === elements.first ? elements.first : elements).join("|")
      names.empty? ? /(?!)/ : %r{#{opening}/?(?:#{names})\b(?:#{inside})*+(?:#{closing})?}im
    end
    define_method(:escapeElement) { |text, *elements| text.gsub(tags[elements, "<", "[^<>]", ">"]) { escapeHTML(it) } }
    define_method(:unescapeElement) do |text, *elements|
      text.gsub(tags[elements, "&lt;", '[^&]|&(?!lt;|gt;)\w+;', "&gt;"]) { unescapeHTML(it) }
    end

    def escape_html(text) = escapeHTML(text)
    def unescape_html(text) = unescapeHTML(text)
    alias h escape_html
    alias escape_element escapeElement
    alias unescape_element unescapeElement
  end

  include Escape
  extend Escape
end

require "cgi/escape.so"
