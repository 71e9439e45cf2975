require "digest.so"

module Digest
  VERSION = "3.2.1"

  def self.const_missing(name)
    feature = name.match?(/\ASHA(?:256|384|512)\z/) ? "digest/sha2" : "digest/#{name.downcase}"
    begin
      require feature
    rescue LoadError
      raise LoadError, "library not found for class Digest::#{name} -- #{feature}"
    end
    const_defined?(name, false) ? const_get(name, false) : super
  end

  module Instance
    def base64digest(data = nil) = [digest(*([data] if data))].pack("m0")
    def base64digest! = [digest!].pack("m0")

    def file(path)
      File.open(path, "rb") do |input|
        while (chunk = input.read(65_536))
          update(chunk)
        end
      end
      self
    end
  end

  class Class
    def self.base64digest(data, *parameters) = [digest(data, *parameters)].pack("m0")
    def self.file(path, *parameters) = new(*parameters).file(path)
  end
end

def Digest(name)
  Digest.const_defined?(name, false) ? Digest.const_get(name, false) : Digest.const_missing(name.to_sym)
end
