# not yet closed
Primitive.define_builtins("digest")

module Digest
  VERSION = "3.2.1"

  autoload :MD5, "digest/md5"
  autoload :RMD160, "digest/rmd160"
  autoload :SHA1, "digest/sha1"
  %i[SHA2 SHA256 SHA384 SHA512].each { |name| autoload name, "digest/sha2" }

  def self.const_missing(name)
    feature = "digest/#{name.downcase}"
    begin
      require feature
    rescue LoadError
      raise LoadError, "library not found for class Digest::#{name} -- #{feature}"
    end
    const_defined?(name, false) ? const_get(name, false) : super
  end

  def hexencode(bytes) = Primitive.to_str(bytes).unpack1("H*")
  module_function :hexencode

  module Instance
    def update(_data) = Primitive::Digests.missing(self, :update)
    alias << update
    def reset = Primitive::Digests.missing(self, :reset)
    def block_length = Primitive::Digests.missing(self, :block_length)
    def digest_length = digest.bytesize
    def length = digest_length
    alias size length

    def new = dup.reset
    def digest! = finish.tap { reset }

    def digest(data = (no_data = true))
      return clone.__send__(:finish) if no_data
      reset
      update(data)
      finish.tap { reset }
    end

    def hexdigest(*data) = Digest.hexencode(digest(*data))
    def hexdigest! = Digest.hexencode(digest!)
    def base64digest(data = nil) = [digest(*([data] if data))].pack("m0")
    def base64digest! = [digest!].pack("m0")
    def to_s = hexdigest
    def inspect = "#<#{self.class}: #{hexdigest}>"
    def ==(other) = Instance === other ? digest == other.digest : hexdigest == Primitive.try_to_str(other)

    def file(path)
      File.open(path, "rb") do |input|
        while (chunk = input.read(65_536))
          update(chunk)
        end
      end
      self
    end

    private def finish = Primitive::Digests.missing(self, :finish)
  end

  class Class
    include Instance

    def self.digest(data = raise(ArgumentError, "no data given"), *parameters)
      data = Primitive.to_str(data)
      new(*parameters).digest(data)
    end

    def self.hexdigest(...) = Digest.hexencode(digest(...))
    def self.base64digest(...) = [digest(...)].pack("m0")
    def self.file(path, *parameters) = new(*parameters).file(path)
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
  def self.missing(object, name) = raise("#{object.class} does not implement #{name}()")

  def self.class_named(algorithm, block_length)
    Class.new(Digest::Base) { @__description = [algorithm, block_length] }
  end

  def self.description(object)
    owner = object.class
    until (description = owner.instance_exec { @__description })
      owner = owner.superclass or raise NotImplementedError, "Digest::Base is an abstract class"
    end
    description
  end

  def self.start(object) = Primitive::Digests.new(Primitive::Digests.description(object).first)
end

def Digest(name) = Digest.const_defined?(name, false) ? Digest.const_get(name, false) : Digest.const_missing(name.to_sym)
