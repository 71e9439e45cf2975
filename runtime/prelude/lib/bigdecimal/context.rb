# not yet closed
class BigDecimal < Numeric
  EXCEPTION_ALL = 255
  EXCEPTION_INFINITY = 1
  EXCEPTION_OVERFLOW = 1
  EXCEPTION_NaN = 2
  EXCEPTION_UNDERFLOW = 4
  EXCEPTION_ZERODIVIDE = 16

  ROUND_MODE = 256
  ROUND_UP = 1
  ROUND_DOWN = 2
  ROUND_HALF_UP = 3
  ROUND_HALF_DOWN = 4
  ROUND_CEILING = 5
  ROUND_FLOOR = 6
  ROUND_HALF_EVEN = 7

  # The rounding mode, digit limit and trapped exceptions of the current fiber.
  module Context
    FLOAT_DIGITS = 16
    USUAL_DIGITS = 2 * FLOAT_DIGITS
    DEFAULTS = {rounding: ROUND_HALF_UP, limit: 0, traps: 0}.freeze
    ROUNDINGS = {
      up: ROUND_UP, down: ROUND_DOWN, truncate: ROUND_DOWN, half_up: ROUND_HALF_UP, default: ROUND_HALF_UP, half_down: ROUND_HALF_DOWN,
      ceiling: ROUND_CEILING, ceil: ROUND_CEILING, floor: ROUND_FLOOR, half_even: ROUND_HALF_EVEN, banker: ROUND_HALF_EVEN
    }.freeze

    class << self
      def settings = Thread.current[:__bigdecimal_context__] || DEFAULTS
      def set(**changes) = Thread.current[:__bigdecimal_context__] = settings.merge(changes)
      def rounding = settings[:rounding]
      def limit = settings[:limit]
      def traps?(flag) = settings[:traps].anybits?(flag)

      def restoring(name)
        previous = settings.slice(name)
        yield
      ensure
        set(**previous)
      end

      def rounding_from(mode)
        name = Hash === mode ? mode[:half] : mode
        return ROUNDINGS[Hash === mode ? :"half_#{name.to_s.downcase}" : name] || raise(ArgumentError, "invalid rounding mode (#{name})") if Hash === mode || Symbol === mode
        mode = Primitive.to_long(mode)
        ROUNDINGS.value?(mode) ? mode : raise(ArgumentError, "invalid rounding mode")
      end

      def digits_from(count)
        count = Primitive.to_long(count)
        count < 0 ? raise(ArgumentError, "negative precision") : count
      end

      def raise_special(value)
        raise FloatDomainError, "Computation results in #{value.nan? ? "'NaN' (Not a Number)" : "'#{value}'"}"
      end
    end
  end
  private_constant :Context

  class << self
    def double_fig = Context::FLOAT_DIGITS
    def save_rounding_mode(&) = Context.restoring(:rounding, &)
    def save_limit(&) = Context.restoring(:limit, &)
    def save_exception_mode(&) = Context.restoring(:traps, &)

    def limit(count = nil)
      previous = Context.limit
      return previous if count.nil?
      raise ArgumentError, "argument must be positive" if Primitive.to_long(count) < 0
      Context.set(limit: Primitive.to_long(count))
      previous
    end

    def mode(which, value = nil)
      raise TypeError, "wrong argument type #{Primitive.type_name(which)} (expected Integer)" unless Integer === which
      if which.anybits?(EXCEPTION_ALL)
        traps = Context.settings[:traps]
        return traps if value.nil?
        raise ArgumentError, "second argument must be true or false" unless true == value || false == value
        flags = which & (EXCEPTION_INFINITY | EXCEPTION_NaN | EXCEPTION_UNDERFLOW | EXCEPTION_ZERODIVIDE)
        Context.set(traps: value ? traps | flags : traps & ~flags)[:traps]
      elsif which == ROUND_MODE
        value.nil? ? Context.rounding : Context.set(rounding: Context.rounding_from(value))[:rounding]
      else
        raise ArgumentError, "first argument for BigDecimal.mode invalid"
      end
    end
  end
end
