# The text of Exception#full_message, and of the report of an uncaught exception.
module Primitive::Exceptions
  def self.highlight(highlight)
    return highlight ? true : false if nil.equal?(highlight) || true.equal?(highlight) || false.equal?(highlight)
    raise ArgumentError, "expected true or false as highlight: #{Primitive.inspect(highlight)}"
  end

  # Adds the class's name to the first line of the message.
  def self.decorate(exception, message, highlight)
    type = Primitive.class_of(exception)
    if message.empty?
      text = type.equal?(RuntimeError) ? +"unhandled exception" : type.to_s.dup
      return highlight ? "\e[1;4m#{text}\e[m" : text
    end
    name = type.name unless type.to_s.start_with?("#")
    first, newline, rest = message.partition("\n")
    return name ? "#{first} (#{name})#{newline unless rest.empty?}#{rest}" : message.dup unless highlight
    text = name ? "\e[1m#{first} (\e[1;4m#{name}\e[m\e[1m)\e[m" : "\e[1m#{first}\e[m"
    return text if rest.empty?
    "#{text}\n#{rest.split("\n", -1).map { |line| line.empty? ? line : "\e[1m#{line}\e[m" }.join("\n")}"
  end

  def self.detail(exception, options)
    if Primitive.responds_to?(exception, :detailed_message)
      detail = Primitive.try_to_str(dispatch(exception).detailed_message(**options))
    end
    return detail if detail && !detail.empty?
    name = Primitive.class_of(exception).to_s
    options[:highlight] ? "\e[1;4m#{name}\e[m" : name
  end

  def self.full_message(exception, innermost_last, options)
    chain = [exception]
    while Exception === (cause = chain.last.cause) && chain.none? { |seen| seen.equal?(cause) }
      chain << cause
    end
    parts = chain.map { |error| Primitive::Exceptions.section(error, innermost_last, options) }
    return parts.join unless innermost_last
    "#{options[:highlight] ? "\e[1mTraceback\e[m" : "Traceback"} (most recent call last):\n#{parts.reverse.join}"
  end

  def self.section(exception, innermost_last, options)
    lines = Primitive.try_to_ary(dispatch(exception).backtrace)
    heading = "#{lines&.first || own_place}: #{detail(exception, options)}\n"
    return heading unless lines && lines.size > 1
    callers = Primitive::Exceptions.callers(exception, lines, innermost_last)
    innermost_last ? callers.reverse.join << heading : heading << callers.join
  end

  # Stands in for the backtrace of an exception that has none.
  def self.own_place
    place = Primitive::Exceptions.caller_place(0)
    place ? "#{place}:in 'full_message'" : $0
  end

  def self.callers(exception, lines, numbered)
    width = (lines.size - 1).to_s.size
    callers = (1...lines.size).map { |i| "\t#{"#{i.to_s.rjust(width)}: " if numbered}from #{lines[i]}\n" }
    limit = Thread::Backtrace.limit
    if SystemStackError === exception && callers.size > 17
      callers[8...-4] = "\t ... #{callers.size - 12} levels...\n"
    elsif limit >= 0 && callers.size > limit + 1
      callers[limit..] = "\t ... #{callers.size - limit} levels...\n"
    end
    callers
  end

  def self.report(exception)
    highlight = Exception.to_tty? && ENV["NO_COLOR"].to_s.empty?
    dispatch($stderr).write(Primitive::Exceptions.full_message(exception, false, { highlight: }))
  end

  # What $DEBUG shows at each raise.
  def self.report_raised(exception)
    dispatch($stderr).write("Exception '#{exception.class}' at #{caller_place(-1)} - #{exception}\n")
  end
end

class Thread::Backtrace
  def self.limit = Primitive.state.fetch(:backtrace_limit, -1)
end
