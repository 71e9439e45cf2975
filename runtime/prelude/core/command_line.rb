# The effects of command-line options that are easier to state in Ruby.
module Primitive::Options
  def self.last_line
    return $_ if String === $_
    raise TypeError, "$_ value need to be String (#{$_.nil? ? "nil" : $_.class} given)"
  end

  def self.set_field_separator(pattern)
    $; = Regexp.new(pattern)
  end

  def self.limit_backtraces(limit)
    Primitive.state[:backtrace_limit] = limit
  end

  def self.switch_warnings(category, enabled)
    Warning[category] = enabled
  end

  def self.data_file(path, position)
    data = File.open(path)
    data.seek(position)
    Object.const_set(:DATA, data)
  end

  def self.data_text(text)
    require "stringio"
    Object.const_set(:DATA, StringIO.new(text.force_encoding(Encoding.default_external)))
  end
end
