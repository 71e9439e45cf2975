module OpenSSL
  class Provider
    class ProviderError < OpenSSLError
    end

    singleton_class.undef_method(:new)

    def self.load(name)
      handle = Lib.try(:OSSL_PROVIDER_load, name) or Lib.fail(ProviderError, "Failed to load #{name} provider")
      Lib.forget_algorithms
      Lib.wrap(self, handle)
    end

    def self.provider_names
      names = []
      Lib.call(:OSSL_PROVIDER_do_all) { |_, name| names << name }
      names
    end

    def name = Lib.call(:OSSL_PROVIDER_get0_name, handle)

    def unload
      loaded, @__handle = handle, nil
      Lib.forget_algorithms
      Lib.call(:OSSL_PROVIDER_unload, loaded)
    end

    def inspect = "#<#{Primitive.class_of(self)} #{@__handle ? "name=\"#{name}\"" : "unloaded provider"}>"

    def initialize_copy(_) = raise(TypeError, "can't copy a provider")

    internal

    def handle = @__handle || raise(ProviderError, "Provider already unloaded.")
  end
end
