Primitive.define_builtins("escape")

class CGI
  module Escape; end

  # Text that is not compatible with ASCII is left to the library's Ruby half.
  module EscapeExt
    def escape(text) = (plain = Primitive::Escaping.plain(text)) ? Primitive::Escaping.url(plain, true) : super

    def escapeURIComponent(text)
      (plain = Primitive::Escaping.plain(text)) ? Primitive::Escaping.url(plain, false) : super
    end

    def unescape(text, encoding = Primitive::Escaping.charset(self))
      (plain = Primitive::Escaping.plain(text)) ? Primitive::Escaping.unescape_url(plain, true, encoding) : super
    end

    def unescapeURIComponent(text, encoding = Primitive::Escaping.charset(self))
      (plain = Primitive::Escaping.plain(text)) ? Primitive::Escaping.unescape_url(plain, false, encoding) : super
    end

    def escapeHTML(text)
      plain = Primitive::Escaping.plain(text) or return super
      Primitive::Escaping.html(plain) || Primitive::Strings.copy(plain)
    end

    def unescapeHTML(text)
      plain = Primitive::Escaping.plain(text) or return super
      Primitive::Escaping.unescape_html(plain) || Primitive::Strings.copy(plain)
    end

    alias escape_uri_component escapeURIComponent
    alias unescape_uri_component unescapeURIComponent
  end

  Escape.prepend(EscapeExt)
  extend EscapeExt
end

module Primitive::Escaping
  def self.plain(text)
    text = Primitive.to_str(text)
    text if text.encoding.ascii_compatible?
  end

  def self.charset(user) = (Module === user ? user.singleton_class : user.class).class_variable_get(:@@accept_charset)
end
