Primitive.define_builtins("escape")

class ERB
  module Escape
    def html_escape(value)
      text = String === value ? value : Primitive.to_s(value)
      return Primitive::Escaping.html(text) || text if text.encoding.ascii_compatible?
      require "cgi/escape"
      dispatch(CGI).escapeHTML(text)
    end
    module_function :html_escape
  end
end
