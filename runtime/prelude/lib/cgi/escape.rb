# not yet closed
Primitive.define_builtins("escape")

module Primitive::Escaping
  # Lets the block rewrite an ASCII-compatible form of the text. It gives nil for no change.
  def self.rewrite(text)
    text = Primitive.to_str(text)
    encoding = text.encoding
    return yield(text) || Primitive::Strings.copy(text) if encoding.ascii_compatible?
    plain = Encoding::Converter.asciicompat_encoding(encoding) ? text.encode(Encoding::UTF_8) : text.b
    result = yield(plain) || plain
    result.encoding == Encoding::BINARY ? result.force_encoding(encoding) : result.encode(encoding)
  end

  # Matches the opening and closing tags of the elements, given how brackets are spelt.
  def self.tag_pattern(elements, opening, inside, closing)
    names = (Array === elements.first ? elements.first : elements).join("|")
    names.empty? ? /(?!)/ : %r{#{opening}/?(?:#{names})\b(?:#{inside})*+(?:#{closing})?}im
  end
end

class CGI
  module Escape
    @@accept_charset = Encoding::UTF_8

    def escape(text) = Primitive::Escaping.url(text, true)
    def escapeURIComponent(text) = Primitive::Escaping.url(text, false)
    def unescape(text, encoding = @@accept_charset) = Primitive::Escaping.unescape_url(text, true, encoding)
    def unescapeURIComponent(text, encoding = @@accept_charset) = Primitive::Escaping.unescape_url(text, false, encoding)
    def escapeHTML(text) = Primitive::Escaping.rewrite(text) { |plain| Primitive::Escaping.html(plain) }
    def unescapeHTML(text) = Primitive::Escaping.rewrite(text) { |plain| Primitive::Escaping.unescape_html(plain) }

    def escapeElement(text, *elements)
      text.gsub(Primitive::Escaping.tag_pattern(elements, "<", "[^<>]", ">")) { |tag| escapeHTML(tag) }
    end

    def unescapeElement(text, *elements)
      text.gsub(Primitive::Escaping.tag_pattern(elements, "&lt;", '[^&]|&(?!lt;|gt;)\w+;', "&gt;")) { |tag| unescapeHTML(tag) }
    end

    alias escape_uri_component escapeURIComponent
    alias unescape_uri_component unescapeURIComponent
    alias escape_html escapeHTML
    alias h escapeHTML
    alias unescape_html unescapeHTML
    alias escape_element escapeElement
    alias unescape_element unescapeElement
  end

  include Escape
  extend Escape
end
