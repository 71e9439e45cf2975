# "Did you mean?" for misspelt names and keys, without the cost of loading the did_you_mean library.
module Primitive::Suggestions
  def self.disable
    Primitive.state[:no_suggestions] = true
  end

  def self.append(text, error, highlight)
    # An error that has `corrections` gets its suggestions from the library.
    return text if Primitive.state[:no_suggestions] || Primitive.responds_to?(error, :corrections)
    names = Primitive::Suggestions.for_error(error)
    return text if names.empty?
    lines = names.each_with_index.map { |name, index| "#{index == 0 ? "Did you mean?" : " " * 13}  #{name}" }
    [text, *lines.map { |line| highlight ? "\e[1m#{line}\e[m" : line }].join("\n")
  end

  def self.for_error(error)
    case error
    when NoMethodError then of_methods(dispatch(error).name, error.receiver, error.private_call?)
    when NameError
      case dispatch(error).message
      when /uninitialized constant/ then of_constants(error)
      when /undefined (local variable or )?method|uninitialized class variable|no member '.*' in struct/
        of_variables(dispatch(error).name.to_s.delete("@"), error.receiver, error.local_variables)
      else []
      end
    when LoadError then error.path ? of_features(error.path) : []
    when KeyError then of_keys(dispatch(error).key, dispatch(error.receiver).keys)
    when NoMatchingPatternKeyError then of_keys(dispatch(error).key, dispatch(error.matchee).keys)
    else []
    end
  rescue StandardError
    # The error may have been raised by hand, without a receiver.
    []
  end

  # Those of the standard library, at the same depth.
  def self.of_features(feature)
    pattern = "#{"*/" * feature.count("/")}*.{rb,so}"
    folders = feature.start_with?("/", ".") ? [] : Primitive::Loading.installation.values_at(:standard, :native).compact
    names = folders.flat_map { |folder| Dir.glob(pattern, base: folder) }.map { |path| path[...-3] }
    names.include?(feature) ? [] : spelling_nearest(feature, names.uniq)
  end

  def self.of_keys(key, keys)
    same_text = keys.select { |other| Symbol === other && key == other.name }
    return same_text.map { |symbol| ":#{symbol}" } unless same_text.empty?
    spelling_nearest(key, keys).map { |other| Primitive.inspect(other) }
  end

  # The keywords that may be followed by what looks like an argument.
  def self.statement_words
    %i[alias case def defined? elsif end ensure for rescue super undef unless until when while yield]
  end

  def self.bare_words
    %i[BEGIN END __ENCODING__ __FILE__ __LINE__ and begin break class else false module next nil not redo retry return
       self then true]
  end

  def self.of_methods(name, receiver, is_private)
    return [] unless Object === receiver
    names = dispatch(receiver).methods
    names = Primitive::Suggestions.statement_words | names | receiver.private_methods if is_private
    found = spelling_nearest(name, names.select { |other| other.end_with?("=") == name.end_with?("=") })
    nil.equal?(receiver) ? found - nil.methods : found
  end

  def self.of_variables(name, receiver, locals)
    names = statement_words + bare_words + locals + dispatch(receiver).methods + receiver.private_methods
    names += receiver.instance_variables + receiver.class.class_variables
    names += receiver.class_variables if Module === receiver
    found = spelling_nearest(name, names).uniq
    # The usual placeholder is not a misspelling.
    name == "foo" ? found - %i[for fork] : found
  end

  # Those of the module where the search began, and of the modules around it, by their full names.
  def self.of_constants(error)
    path = error.receiver.to_s.split("::")
    scopes = (0..path.size).map { |depth| path.first(depth).inject(Object, :const_get) }.uniq
    found = spelling_nearest(dispatch(error).name, scopes.flat_map(&:constants))
    full_names = found.uniq.flat_map do |name|
      holders = scopes.reverse.select { |scope| scope.constants.include?(name) }
      holders.map { |scope| scope == Object ? name.name : "#{scope}::#{name}" }
    end
    full_names.reject { |name| dispatch(error).message.include?(name) }
  end
end
