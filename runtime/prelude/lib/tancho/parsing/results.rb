# Makes the objects of the prism library, version 1, from what Tancho's parser (Prism 2.1) finds.
module Primitive::Parsing
  def self.run(text, options, tokens = false)
    settings = settings(options).update(tokens:)
    yield Run.new(text, parse(expect(text, String), settings), settings[:freeze])
  end

  # Only the file that reads the serialised form has it.
  def self.library_version
    folder = File.dirname(Prism.const_source_location(:Node).first)
    text = File.read("#{folder}/serialize.rb", 4096)
    parts = %w[MAJOR MINOR PATCH].map { |part| text.partition("#{part}_VERSION = ").last.to_i }
    raise LoadError, "Tancho has prism 1.3 and later 1.x, not #{parts.join(".")}" unless parts[0] == 1 && parts[1] >= 3
    parts.join(".").freeze
  end

  # By the parser's name for a kind of node: its class and its layout, which `prism/tree.rs` explains.
  def self.layouts = @__layouts ||= Hash.new { |known, name| known[name] = layout(name.name.delete_prefix("PM_")) }

  def self.layout(name)
    return [Prism::MissingNode, "-n"] if name == "ERROR_RECOVERY_NODE"
    type = Prism.const_get(name.split("_").map(&:capitalize).join, false)
    fields = Prism::Reflection.fields_for(type).reject { |field| field.name == :flags }
    letters = fields.to_h { |field| [field.name, letter(field)] }
    letters[:value_loc] = "l" if name == "SYMBOL_NODE"
    newer, place, kind = NEWER_FIELDS[name]
    [type, (newer && !letters.key?(newer) ? letters.values.insert(place, "-#{kind}") : letters.values).join]
  end

  def self.letter(field)
    kind = Primitive.class_of(field).name.rpartition("::").last
    kind == "IntegerField" && %i[depth number maximum].include?(field.name) ? "u" : LETTERS.fetch(kind)
  end

  LETTERS = {
    "NodeField" => "n", "OptionalNodeField" => "n", "NodeListField" => "N", "ConstantField" => "c",
    "OptionalConstantField" => "c", "ConstantListField" => "C", "StringField" => "s", "LocationField" => "l",
    "OptionalLocationField" => "L", "IntegerField" => "i", "FloatField" => "d"
  }.freeze

  # What the parser writes and some versions of the library lack.
  NEWER_FIELDS = {
    "CALL_NODE" => [:equal_loc, 7, "L"], "RESCUE_NODE" => [:then_keyword_loc, 4, "L"],
    "FORWARDING_SUPER_NODE" => [:keyword_loc, 0, "l"]
  }.freeze

  class Run
    attr_reader :found, :source

    def initialize(text, found, freezes)
      @found = found
      @freezes = freezes
      @source = Prism::Source.for(String.new(text, encoding: found[:encoding]), found[:start_line], found[:offsets])
      @source.deep_freeze if freezes
    end

    def finished(object) = @freezes ? object.freeze : object
    def success? = @found[:errors].empty?
    def location(start, length) = finished(Prism::Location.new(@source, start, length))

    def tree
      layouts = Primitive::Parsing.layouts
      Primitive::Parsing.build(@found[:tree], @source, @found[:encoding], layouts, (Prism::Location if @freezes))
    end

    def tokens
      tokens = Primitive::Parsing.tokens(@found).map do |type, start, length, state|
        text = finished(@source.source.byteslice(start, length))
        finished([finished(Prism::Token.new(@source, type, text, location(start, length))), state])
      end
      finished(tokens)
    end

    def comments
      kinds = [Prism::InlineComment, Prism::EmbDocComment]
      finished(@found[:comments].map { |kind, start, length| finished(kinds[kind].new(location(start, length))) })
    end

    def result(type, value)
      magic = @found[:magic_comments].map do |key, key_length, start, length|
        finished(Prism::MagicComment.new(location(key, key_length), location(start, length)))
      end
      errors = diagnostics(Prism::ParseError, :errors, %i[syntax argument load])
      warnings = diagnostics(Prism::ParseWarning, :warnings, %i[default verbose])
      data = @found[:data] && location(*@found[:data])
      finished(type.new(value, comments, finished(magic), data, errors, warnings, @source))
    end

    def diagnostics(type, key, levels)
      all = @found[key].map do |name, message, start, length, level|
        finished(type.new(name, message, location(start, length), levels[level]))
      end
      finished(all)
    end
  end
end
