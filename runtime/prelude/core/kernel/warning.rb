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
    Primitive::Warnings.set_category(category, enabled)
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
    is_custom = !Primitive.core_method?(Warning, :warn) && Primitive.responds_to?(Warning, :warn, true)
    takes_one = is_custom && Warning.method(:warn).arity == 1
    takes_one ? dispatch(Warning).warn(text) : dispatch(Warning).warn(text, category:)
    nil
  end

  def self.short_respond_to(receiver, owner, name, path, line)
    subject = owner.singleton_class? ? "#{receiver}." : "#{owner}#"
    deprecated("#{subject}respond_to?(:#{name}) uses the deprecated method signature, which takes one parameter")
    emit("#{path}:#{line}: warning: respond_to? is defined here\n", :deprecated)
  end

  # The operators and their like, which both tiers perform without a call until a program takes them away.
  def self.displaced(owner, name)
    arithmetic = %i[+ - * / % < <= > >= ==]
    names = {
      Integer => [*arithmetic, :===, :[], :succ, :&, :|], Float => arithmetic, Symbol => %i[== ===],
      String => %i[+ << == === length size empty? succ freeze -@ =~], Hash => %i[[] []= length size empty? default freeze],
      Array => %i[+ << [] []= length size empty? min max hash pack freeze include?], NilClass => %i[nil? ===],
      TrueClass => %i[===], FalseClass => %i[===], Regexp => %i[=~], Proc => %i[call]
    }[owner]
    return unless names&.include?(name)
    warn("Redefining '#{owner}##{name}' disables interpreter and JIT optimizations", :performance)
  end
end
