# The options of Prism.parse, in the form that the native half takes.
Primitive.define_builtins("prism")

module Primitive::Parsing
  def self.read(path) = File.binread(expect(path, String))

  def self.expect(value, type)
    type === value ? value : raise(TypeError, "wrong argument type #{Primitive.type_name(value)} (expected #{type})")
  end

  def self.settings(options)
    options.each_with_object({}) do |(name, value), settings|
      case name
      when :line, :frozen_string_literal, :main_script, :partial_script, :freeze then settings[name] = value
      when :filepath then settings[name] = value && expect(value, String)
      when :version then settings[name] = value && version(expect(value, String))
      when :command_line then settings[name] = value && switches(expect(value, String))
      when :scopes then settings[name] = value && expect(value, Array).map { |outer| scope(outer) }
      when :encoding
        value ? settings[name] = Encoding.find(value).name : settings[:encoding_locked] = value == false
      else raise ArgumentError, "unknown keyword: #{name}"
      end
    end
  end

  # The parser knows syntax that is newer than the library's classes, so "latest" stops at this Ruby's.
  def self.version(name)
    return "4.0" if %w[current latest nearest].include?(name)
    major, minor, patch, more = name.split(".", -1)
    known = { "3.3" => "3.3", "3.4" => "3.4", "3.5" => "4.0", "4.0" => "4.0", "4.1" => "4.0" }["#{major}.#{minor}"]
    raise ArgumentError, "invalid version: #{name}" unless known && !more && (!patch || patch.match?(/\A\d+\z/))
    known
  end

  def self.switches(letters)
    letters.chars.uniq.sum do |letter|
      1 << ("aelnpx".index(letter) or raise ArgumentError, "invalid command line flag: '#{letter}'")
    end
  end

  def self.scope(outer)
    return [outer.map { |name| expect(name, Symbol).name }, 0] if Array === outer
    unless Prism.const_defined?(:Scope) && Prism::Scope === outer
      raise TypeError, "wrong argument type #{Primitive.type_name(outer)} (expected Array or Prism::Scope)"
    end
    forwarding = outer.forwarding.uniq.sum do |name|
      1 << (%i[* ** & ...].index(name) or raise ArgumentError, "invalid forwarding value: #{name}")
    end
    [scope(outer.locals).first, forwarding]
  end
end
