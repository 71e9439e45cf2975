# The effects of command-line options that are easier to state in Ruby.
module Primitive
  def self.command_take_switches
    while ARGV.first&.start_with?("-") && ARGV.first != "-"
      word = ARGV.shift
      break if word == "--"
      name, value = word[1..].split("=", 2)
      raise NameError.new("invalid name for global variable - -#{name}", "-#{name}") unless name.match?(/\A[\w-]+\z/)
      eval("->(value) { $#{name.tr("-", "_")} = value }").call(value || true)
    end
  end

  def self.command_define_line_editors
    Kernel.module_eval do
      private
      def sub(...) = ($_ = Primitive.command_last_line.sub(...))
      def gsub(...) = ($_ = Primitive.command_last_line.gsub(...))
      def chop = ($_ = Primitive.command_last_line.chop)
      def chomp(...) = ($_ = Primitive.command_last_line.chomp(...))
      module_function :sub, :gsub, :chop, :chomp
    end
  end

  def self.command_last_line
    return $_ if String === $_
    raise TypeError, "$_ value need to be String (#{$_.nil? ? "nil" : $_.class} given)"
  end

  def self.command_set_field_separator(pattern)
    $; = Regexp.new(pattern)
  end

  def self.command_limit_backtraces(limit)
    Primitive.state[:backtrace_limit] = limit
  end

  def self.command_switch_warnings(category, enabled)
    Warning[category] = enabled
  end

  def self.command_data_file(path, position, encoding)
    data = File.open(path)
    data.seek(position)
    data.set_encoding(encoding)
    Object.const_set(:DATA, data)
  end

  def self.command_data_text(text, encoding)
    require "stringio"
    Object.const_set(:DATA, StringIO.new(text.force_encoding(encoding)))
  end
end
