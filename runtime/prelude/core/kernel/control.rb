module Kernel
  def itself = self # intrinsic: ObjectOp::Itself

  def tap
    yield self
    self
  end

  def then
    return to_enum(:then) { 1 } unless block_given?
    yield self
  end

  alias yield_self then

  module_function

  def loop
    return to_enum(:loop) { Float::INFINITY } unless block_given?
    begin
      yield while true
    rescue StopIteration => stop
      stop.result
    end
  end

  # The library replaces this method.
  def pp(*objects)
    dispatch(Kernel).require "pp"
    dispatch(Kernel).pp(*objects)
  end

  alias pp pp

  def at_exit(&handler)
    raise ArgumentError, "called without a block" unless handler
    Primitive::Processes.at_exit(handler)
  end

  def exit(status = true)
    raise SystemExit.new(Primitive::Processes.exit_code(status), "exit")
  end

  def abort(message = Primitive.undefined)
    if Primitive.same?(message, Primitive.undefined)
      Primitive::Exceptions.report($!) if $!
      raise SystemExit.new(1, "exit")
    end
    message = Primitive.to_str(message)
    dispatch($stderr).puts(message)
    raise SystemExit.new(1, message)
  end

  def trace_var(name, command = Primitive.undefined, &block)
    name = Primitive.to_symbol(name)
    if Primitive.same?(command, Primitive.undefined)
      command = block or raise ArgumentError, "tried to create Proc object without a block"
    end
    return untrace_var(name) if nil.equal?(command)
    Primitive::Globals.set_global_tracers(name, [*Primitive::Globals.global_tracers(name), command])
  end

  def untrace_var(name, command = nil)
    name = Primitive.to_symbol(name)
    tracers = Primitive::Globals.global_tracers(name)
    raise NameError.new("undefined global variable #{name}", name) unless tracers
    removed, kept = tracers.partition { |tracer| nil.equal?(command) || tracer.equal?(command) }
    Primitive::Globals.set_global_tracers(name, kept)
    removed.reverse unless command && removed.empty?
  end
end

module Primitive::Processes
  def self.exit_code(status)
    case status
    when true then 0
    when false then 1
    else Primitive.to_long(status)
    end
  end
end

module Primitive::Globals
  def self.run_global_tracers(tracers, value)
    tracers.reverse_each do |command|
      String === command ? TOPLEVEL_BINDING.eval(command) : dispatch(command).call(value)
    end
  end
end
