module Signal
  def self.signame(number) = list.key(Primitive.to_long(number))&.dup

  def self.trap(signal, command = Primitive.undefined, &block)
    number = Primitive::Signals.trappable(signal)
    if Primitive.same?(command, Primitive.undefined)
      command = block or raise ArgumentError, "tried to create Proc object without a block"
    end
    Primitive::Signals.set_trap(number, command)
  end
end

module Kernel
  module_function

  def trap(signal, command = Primitive.undefined, &) = Signal.trap(signal, command, &)
end

class SignalException
  def initialize(signal, name = Primitive.undefined)
    named = !Primitive.same?(name, Primitive.undefined)
    if Primitive.responds_to?(signal, :to_int)
      @__signo = Primitive.to_long(signal)
      raise ArgumentError, "invalid signal number (#{@__signo})" unless @__signo.between?(0, 65)
      super(named ? name : "SIG#{Signal.signame(@__signo) || @__signo}")
    else
      raise ArgumentError, "wrong number of arguments (given 2, expected 1)" if named
      @__signo = Primitive::Signals.number(signal)
      super("SIG#{signal.to_s.delete_prefix("SIG")}")
    end
  end

  def signo = @__signo
  def signm = dispatch(self).message
end

class Interrupt
  def initialize(message = "Interrupt") = super(Signal.list["INT"], message)
end

module Primitive::Signals
  def self.traps = Primitive.state[:signal_traps] ||= {}

  def self.number(signal)
    name = Symbol === signal ? signal.name : Primitive.try_to_str(signal)
    raise ArgumentError, "bad signal type #{Primitive.class_of(signal)}" unless name
    raise ArgumentError, "negative signal name: #{name}" if name.start_with?("-")
    name = name.delete_prefix("SIG")
    Signal.list[name] or raise ArgumentError, "unsupported signal 'SIG#{name}'"
  end

  def self.trappable(signal)
    number = Integer === signal ? signal : Primitive::Signals.number(signal)
    raise ArgumentError, "invalid signal number (#{number})" unless number.between?(0, 64)
    name = Signal.signame(number)
    raise ArgumentError, "can't trap reserved signal: SIG#{name}" if %w[SEGV BUS ILL FPE VTALRM].include?(name)
    number
  end

  def self.set_trap(number, command)
    command = command.name if Symbol === command
    action = case command
             when nil, "", "SIG_IGN", "IGNORE" then :ignore
             when "SIG_DFL", "DEFAULT" then :default
             when "SYSTEM_DEFAULT" then :system
             else :catch
             end
    previous = number == 0 ? "DEFAULT" : Primitive::Signals.install(number, action)
    raise Errno::EINVAL, "SIG#{Signal.signame(number)}" if previous == false
    previous = Primitive::Signals.traps.fetch(number, previous)
    action == :catch || nil.equal?(command) ? traps[number] = command : traps.delete(number)
    previous
  end

  def self.deliver(number)
    return run(Primitive::Signals.traps[number], number) if Primitive::Signals.traps.key?(number)
    Thread.current.raise(number == Signal.list["INT"] ? Interrupt.new("") : SignalException.new(number))
  end

  def self.run(command, number)
    case command
    when nil then nil
    when "EXIT" then exit
    when String then TOPLEVEL_BINDING.eval(command)
    else dispatch(command).call(number)
    end
  end

  def self.run_exit_trap
    traps = Primitive.state[:signal_traps]
    run(traps.delete(0), 0) if traps
  end
end
