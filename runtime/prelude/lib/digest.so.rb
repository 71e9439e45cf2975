Primitive.define_builtins("digest")

# An algorithm may be written in Ruby, so the methods of Instance dispatch to one another.
module Digest
  def hexencode(bytes) = Primitive.to_str(bytes).unpack1("H*")
  module_function :hexencode

  module Instance
    def update(_data) = Primitive::Digests.missing(self, :update)
    alias << update
    def reset = Primitive::Digests.missing(self, :reset)
    def block_length = Primitive::Digests.missing(self, :block_length)
    def digest_length = Primitive.to_str(Primitive::Digests.current(self)).bytesize
    def length = dispatch(self).digest_length
    alias size length

    def new = dispatch(dispatch(self).dup).reset
    def digest! = Primitive::Digests.take(self)
    def hexdigest! = Digest.hexencode(Primitive::Digests.take(self))
    def digest(data = (no_data = true)) = no_data ? Primitive::Digests.current(self) : Primitive::Digests.of(self, data)

    def hexdigest(data = (no_data = true))
      Digest.hexencode(no_data ? Primitive::Digests.current(self) : Primitive::Digests.of(self, data))
    end

    def to_s = dispatch(self).hexdigest
    def inspect = "#<#{self.class}: #{Digest.hexencode(Primitive::Digests.current(self))}>"

    def ==(other)
      return Primitive::Digests.current(self) == Primitive::Digests.current(other) if Instance === other
      Primitive.to_str(dispatch(self).hexdigest) == Primitive.try_to_str(other)
    end

    private

    def finish = Primitive::Digests.missing(self, :finish)
  end

  class Class
    include Instance

    def self.digest(data = raise(ArgumentError, "no data given"), *parameters)
      data = Primitive.to_str(data)
      dispatch(new(*parameters)).digest(data)
    end

    def self.hexdigest(...) = Digest.hexencode(dispatch(self).digest(...))
  end

  # A subclass names its algorithm and its block length, by Primitive::Digests.class_named.
  class Base < Class
    def update(data)
      Primitive::Digests.update(@__hasher ||= Primitive::Digests.start(self), data)
      self
    end
    alias << update

    def reset
      @__hasher = nil
      self
    end

    def block_length = Primitive::Digests.description(self).last
    def digest_length = Primitive::Digests.finish(Primitive::Digests.start(self)).bytesize

    private

    def finish = Primitive::Digests.finish(@__hasher || Primitive::Digests.start(self))

    def initialize_copy(other)
      hasher = other.instance_exec { @__hasher }
      @__hasher = hasher && Primitive::Digests.copy(hasher)
      self
    end
  end
end

module Primitive::Digests
  def self.missing(object, name) = raise("#{Primitive.class_of(object)} does not implement #{name}()")
  def self.current(object) = dispatch(object.clone).finish
  def self.take(object) = dispatch(object).finish.tap { dispatch(object).reset }
  def self.start(object) = new(description(object).first)
  def self.class_named(algorithm, block_length) = Class.new(Digest::Base) { @__description = [algorithm, block_length] }

  def self.of(object, data)
    dispatch(object).reset
    dispatch(object).update(data)
    take(object)
  end

  def self.description(object)
    owner = Primitive.class_of(object)
    until (description = owner.instance_exec { @__description })
      owner = owner.superclass or raise NotImplementedError, "Digest::Base is an abstract class"
    end
    description
  end
end
