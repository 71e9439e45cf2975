# defines: ENV

module Primitive::Environment
  def self.text(value, role)
    text = Primitive.to_str(value)
    unless text.encoding.ascii_compatible?
      raise ArgumentError, "bad environment variable #{role}: ASCII incompatible encoding: #{text.encoding}"
    end
    raise ArgumentError, "bad environment variable #{role}: contains null byte" if text.b.include?("\0")
    text
  end

  def self.string(bytes) = bytes && Primitive::Files.name_of(bytes, Encoding.find("locale")).freeze

  def self.get(name)
    name = text(name, "name")
    Encoding.default_internal ? string(Primitive::Sys.getenv(name)) : locale_value(name)
  end

  def self.set(name, value)
    name = text(name, "name")
    return Primitive::Sys.unsetenv(name) if nil == value
    Primitive::Errnos.check(Primitive::Sys.setenv(name, text(value, "value")), "setenv(#{name})")
  end

  def self.pairs
    return locale_pairs unless Encoding.default_internal
    Primitive::Sys.environ.map { |name, value| [string(name), string(value)] }
  end

  # Removes the variables for which the block's answer is `verdict`, and tells whether there were any.
  def self.remove_if(verdict)
    pairs.count { |name, value| !yield(name, value) != verdict && Primitive::Sys.unsetenv(name) } > 0
  end
end

ENV = Object.new

class << ENV
  include Enumerable

  def [](name) = Primitive::Environment.get(name)

  def []=(name, value)
    Primitive::Environment.set(name, value)
    value
  end
  alias store []=

  def fetch(name, default = (no_default = true; nil))
    Primitive::Warnings.warn("block supersedes default value argument") if block_given? && !no_default
    value = Primitive::Environment.get(name)
    return value if value
    return yield name if block_given?
    no_default ? raise(KeyError.new("key not found: \"#{name}\"", receiver: self, key: name)) : default
  end

  def delete(name)
    text = Primitive::Environment.text(name, "name")
    value = Primitive::Environment.get(text)
    Primitive::Sys.unsetenv(text)
    value.nil? && block_given? ? yield(name) : value
  end

  def include?(name) = !Primitive::Environment.get(name).nil?
  alias member? include?
  alias key? include?
  alias has_key? include?

  def value?(value) = (value = Primitive.try_to_str(value)) && values.include?(value)
  alias has_value? value?

  def assoc(name)
    name = Primitive::Environment.text(name, "name")
    (value = Primitive::Environment.get(name)) && [name, value]
  end

  def rassoc(value) = (value = Primitive.try_to_str(value)) && Primitive::Environment.pairs.rassoc(value)

  def key(value) = Primitive::Environment.pairs.rassoc(Primitive.to_str(value))&.first

  def keys = Primitive::Environment.pairs.map(&:first)
  def values = Primitive::Environment.pairs.map(&:last)
  def values_at(*names) = names.map { |name| Primitive::Environment.get(name) }
  def to_a = Primitive::Environment.pairs
  def to_hash = Primitive::Environment.pairs.to_h
  def to_h(&block) = to_hash.to_h(&block)
  def invert = to_hash.invert
  def empty? = size == 0
  def rehash = nil
  def to_s = +"ENV"
  def inspect = to_hash.inspect

  def size = Primitive::Sys.environ.size
  alias length size

  def slice(*names) = names.to_h { |name| [name, Primitive::Environment.get(name)] }.compact

  def except(*names) = to_hash.except(*names.map { |name| Primitive.to_str(name) })

  def each(&block)
    return to_enum(:each) { size } unless block
    Primitive::Environment.pairs.each { |pair| block.arity > 1 ? yield(*pair) : yield(pair) }
    self
  end
  alias each_pair each

  def each_key(&block) = block ? keys.each(&block) && self : to_enum(:each_key) { size }

  def each_value(&block) = block ? values.each(&block) && self : to_enum(:each_value) { size }

  def select(&block) = block ? to_hash.select(&block) : to_enum(:select) { size }
  alias filter select

  def reject(&block) = block ? to_hash.reject(&block) : to_enum(:reject) { size }

  def select!(&block) = block ? (self if Primitive::Environment.remove_if(false, &block)) : to_enum(:select!) { size }
  alias filter! select!

  def reject!(&block) = block ? (self if Primitive::Environment.remove_if(true, &block)) : to_enum(:reject!) { size }

  def keep_if(&block) = block ? select!(&block) || self : to_enum(:keep_if) { size }

  def delete_if(&block) = block ? reject!(&block) || self : to_enum(:delete_if) { size }

  def clear = delete_if { true }

  def shift = Primitive::Environment.pairs.first&.tap { |name, _| Primitive::Sys.unsetenv(name) }

  def update(*hashes)
    hashes.each do |hash|
      next if Primitive.same?(hash, self) && !block_given?
      Primitive.to_hash(hash).each_pair do |name, value|
        value = yield name, Primitive::Environment.get(name), value if block_given? && Primitive::Environment.get(name)
        Primitive::Environment.set(name, value)
      end
    end
    self
  end
  alias merge! update

  def replace(hash)
    pairs = Primitive.to_hash(hash).map do |name, value|
      [Primitive::Environment.text(name, "name"), value && Primitive::Environment.text(value, "value")]
    end
    pairs.each { |name, value| Primitive::Environment.set(name, value) }
    (keys - pairs.map(&:first)).each { |name| Primitive::Sys.unsetenv(name) }
    self
  end

  def freeze = raise(TypeError, "ENV cannot be frozen")

  def dup = raise(TypeError, "Cannot dup ENV, use ENV.to_h to get a copy of ENV as a hash")

  def clone(freeze: nil)
    if freeze.nil? || freeze == false || freeze == true
      raise TypeError, "Cannot clone ENV, use ENV.to_h to get a copy of ENV as a hash"
    end
    raise ArgumentError, "unexpected value for freeze: #{Primitive.class_of(freeze)}"
  end
end
