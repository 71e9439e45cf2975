class Fiber
  def self.blocking? = current.blocking? && 1
  def self.[](key) = Primitive::Fibers.storage[Primitive.to_symbol(key)]

  def self.[]=(key, value)
    key = Primitive.to_symbol(key)
    nil.equal?(value) ? Primitive::Fibers.storage.delete(key) : Primitive::Fibers.storage[key] = value
  end

  def storage
    Primitive::Fibers.check_own_storage(self)
    Primitive::Fibers.storage.dup
  end

  def storage=(storage)
    if Warning[:experimental]
      Primitive::Warnings.warn("Fiber#storage= is experimental and may be removed in the future!", :experimental)
    end
    Primitive::Fibers.check_own_storage(self)
    Primitive::Fibers.storage.replace(Primitive::Fibers.checked_storage(storage) || {})
  end

  def to_s
    place = Primitive::Fibers.body(self)&.source_location&.first(2)&.join(":")
    "#{Primitive.default_description(self).chop}#{" #{place}" if place} (#{Primitive::Fibers.status(self)})>"
  end

  alias inspect to_s

  def backtrace(start = 0, count = nil) = backtrace_locations(start, count)&.map(&:to_s)
  def backtrace_locations(start = 0, count = nil) = Primitive::Fibers.locations(self, start, count)
end

module Primitive::Fibers
  def self.check_own_storage(fiber)
    return if fiber.equal?(Fiber.current)
    raise ArgumentError, "Fiber storage can only be accessed from the Fiber it belongs to"
  end

  def self.checked_storage(storage)
    return if nil.equal?(storage)
    raise TypeError, "storage must be a hash" unless Hash === storage
    raise FrozenError, "storage must not be frozen" if storage.frozen?
    storage.each_key do |key|
      raise TypeError, "wrong argument type #{Primitive.type_name(key)} (expected Symbol)" unless Symbol === key
    end
    storage.dup
  end
end
