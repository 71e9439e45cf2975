module Warning
  def warn(message, category: nil)
    raise TypeError, "wrong argument type #{Primitive.type_name(message)} (expected String)" unless String === message
    unless message.encoding.ascii_compatible?
      raise Encoding::CompatibilityError, "ASCII incompatible encoding: #{message.encoding}"
    end
    dispatch($stderr).write(message) if nil.equal?(category) || Warning[category]
    nil
  end

  def self.categories = [:deprecated, :experimental, :performance, :strict_unused_block]

  def self.[](category)
    Primitive::Warnings.check_category(category)
    return Primitive::Warnings.warns_deprecated if category == :deprecated
    Primitive.state.fetch(:"warning_#{category}", category == :experimental)
  end

  def self.[]=(category, enabled)
    Primitive::Warnings.check_category(category)
    return Primitive::Warnings.warns_deprecated(enabled) if category == :deprecated
    Primitive.state[:"warning_#{category}"] = enabled ? true : false
  end
end

module Kernel
  module_function

  def warn(*messages, uplevel: nil, category: nil)
    return if $VERBOSE.nil?
    messages = messages.flatten
    return if messages.empty?
    text = +""
    unless nil.equal?(uplevel)
      uplevel = Primitive.to_long(uplevel)
      raise ArgumentError, "negative level for uplevel option" if uplevel < 0
      place = Primitive::Exceptions.caller_place(uplevel)
      text << "#{place}: " if place
      text << "warning: "
    end
    messages.each do |message|
      text << Primitive.to_s(message)
      text << "\n" unless text.end_with?("\n") && !Primitive.to_s(message).empty?
    end
    unless nil.equal?(category)
      unless Primitive.responds_to?(category, :to_sym)
        raise TypeError, "no implicit conversion of #{Primitive.type_name(category)} into Symbol"
      end
      category = dispatch(category).to_sym
      return unless Warning[category]
    end
    Primitive.same?(self, Warning) ? dispatch($stderr).write(text) : Primitive::Warnings.emit(text, category)
    nil
  end
end

module Primitive::Warnings
  def self.check_category(category)
    raise TypeError, "wrong argument type #{Primitive.type_name(category)} (expected Symbol)" unless Symbol === category
    raise ArgumentError, "unknown category: #{category}" unless Warning.categories.include?(category)
  end

  # A program's own Warning.warn need not take a category.
  def self.emit(text, category)
    takes_one = !Primitive.core_method?(Warning, :warn) && Warning.method(:warn).arity == 1
    takes_one ? dispatch(Warning).warn(text) : dispatch(Warning).warn(text, category:)
    nil
  end
end
