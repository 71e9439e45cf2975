class BigDecimal < Numeric
  VERSION = "4.0.1"
  BASE = 1_000_000_000

  SIGN_NaN = 0
  SIGN_POSITIVE_ZERO = 1
  SIGN_NEGATIVE_ZERO = -1
  SIGN_POSITIVE_FINITE = 2
  SIGN_NEGATIVE_FINITE = -2
  SIGN_POSITIVE_INFINITE = 3
  SIGN_NEGATIVE_INFINITE = -3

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

  Primitive.define_builtins("bigdecimal")
  Primitive::Decimals.adopt(self)

  INFINITY = BigDecimal("Infinity")
  NAN = BigDecimal("NaN")

  class << self
    undef_method :new

    def double_fig = 16
    def save_rounding_mode(&) = Primitive::Decimals.restoring(Primitive::Decimals::ROUNDING, &)
    def save_limit(&) = Primitive::Decimals.restoring(Primitive::Decimals::LIMIT, &)
    def save_exception_mode(&) = Primitive::Decimals.restoring(Primitive::Decimals::TRAPS, &)

    def limit(count = nil)
      previous = Primitive::Decimals.settings[Primitive::Decimals::LIMIT]
      return previous if count.nil?
      count = Primitive.to_long(count)
      raise ArgumentError, "argument must be positive" if count < 0
      Primitive::Decimals.set(Primitive::Decimals::LIMIT, count)
      previous
    end

    def mode(which, value = nil)
      which = Primitive.to_long(which)
      return Primitive::Decimals.trap(which, value) if which.anybits?(EXCEPTION_ALL)
      raise TypeError, "first argument for BigDecimal.mode invalid" unless which == ROUND_MODE
      return Primitive::Decimals.settings[Primitive::Decimals::ROUNDING] if value.nil?
      Primitive::Decimals.set(Primitive::Decimals::ROUNDING, Primitive::Decimals.rounding_number(value))
    end
  end

  def +@ = self
  def nonzero? = zero? ? nil : self
  def clone = self
  alias dup clone
end

# The settings belong to the current fiber.
module Primitive::Decimals
  ROUNDING, LIMIT, TRAPS = 0, 1, 2
  DEFAULTS = [BigDecimal::ROUND_HALF_UP, 0, 0].freeze
  TRAPPABLE = BigDecimal::EXCEPTION_INFINITY | BigDecimal::EXCEPTION_NaN | BigDecimal::EXCEPTION_UNDERFLOW |
    BigDecimal::EXCEPTION_ZERODIVIDE

  def self.settings = Thread.current[:"BigDecimal.settings"] || DEFAULTS

  def self.set(index, value)
    return value if settings[index] == value
    note_change
    Thread.current[:"BigDecimal.settings"] = settings.dup.fill(value, index, 1)
    value
  end

  def self.restoring(index)
    previous = settings[index]
    yield nil
  ensure
    set(index, previous)
  end

  def self.trap(flags, on)
    return settings[TRAPS] if on.nil?
    raise ArgumentError, "second argument must be true or false" unless true.equal?(on) || false.equal?(on)
    set(TRAPS, on ? settings[TRAPS] | flags & TRAPPABLE : settings[TRAPS] & ~flags)
  end

  def self.real_part(complex)
    return complex.real if Primitive.equals?(complex.imaginary, 0)
    raise ArgumentError, "Unable to make a BigDecimal from non-zero imaginary number"
  end
end
