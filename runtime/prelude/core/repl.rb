# The Ruby half of the interactive prompt.
module Primitive::Repl
  def self.evaluate(scope, input, line)
    value = scope.eval(input, "(repl)", line)
    scope.local_variable_set(:_, value)
    shown = Primitive.is_a?(value, Kernel) ? dispatch(value).inspect : Kernel.instance_method(:to_s).bind_call(value)
    dispatch($stdout).puts "=> #{shown}"
  rescue Exception => error
    raise if SystemExit === error || (SignalException === error && !(Interrupt === error))
    Primitive::Repl.report(error)
  end

  def self.report(error)
    frames = (dispatch(error).backtrace || []).reverse.drop_while { |frame| !frame.start_with?("(repl):") }.reverse
    dispatch($stdout).flush
    highlight = dispatch($stderr).tty? && ENV["NO_COLOR"].to_s.empty?
    dispatch($stderr).puts dispatch(error).detailed_message(highlight:)
    dispatch($stderr).puts frames.first(20).map { |frame| "\tfrom #{frame}" } if frames.size > 1
  end

  def self.complete(scope, before, prefix)
    names =
      if before.end_with?(".", "::")
        Primitive::Repl.members(scope, before)
      else
        this = scope.receiver
        scope.local_variables + this.instance_variables + this.methods + this.private_methods +
          global_variables + Object.constants
      end
    names.map(&:to_s).select { |name| name.start_with?(prefix) && name.match?(/\A[[:alpha:]_@$]/) }.uniq.sort
  end

  # Only variables, constants and simple literals are evaluated, so that completing calls no method.
  def self.members(scope, before)
    subject = before.sub(/(?:&?\.|::)\z/, "")
    literal_class = { '"' => String, "'" => String }[subject[-1]]
    return literal_class.instance_methods if literal_class
    name = subject[/[\w@$.:]+\z/] or return []
    inert = name.match?(/\A(?:[@$:]\w+|\d+(?:\.\d+)?|[A-Z]\w*(?:::[A-Z]\w*)*|self|nil|true|false)\z/)
    return [] unless inert || scope.local_variables.include?(name.to_sym)
    value = scope.eval(name)
    before.end_with?("::") ? value.constants : value.methods
  end
end
