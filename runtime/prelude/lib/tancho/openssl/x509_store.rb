module OpenSSL
  module X509
    class StoreError < OpenSSLError
    end

    class Store
      attr_reader :error, :error_string, :chain
      attr_accessor :verify_callback

      def initialize(*arguments)
        Primitive::Warnings.warn("OpenSSL::X509::Store.new does not take any arguments") unless arguments.empty?
        @__handle = Lib.call(:X509_STORE_new)
        Lib.call(:X509_STORE_set_verify_cb, self)
        @__unread = []
        @verify_callback = @error = @error_string = @chain = nil
      end

      undef_method :initialize_copy

      def freeze
        ready
        super
      end

      def flags=(flags)
        Lib.call(:X509_STORE_set_flags, Primitive.check_frozen(self), flags)
      end

      def purpose=(purpose)
        Lib.try(:X509_STORE_set_purpose, Primitive.check_frozen(self), purpose)
      end

      def trust=(trust)
        Lib.try(:X509_STORE_set_trust, Primitive.check_frozen(self), trust)
      end

      def time=(time)
        seconds = Integer(time)
        Lib.call(:X509_VERIFY_PARAM_set_time, Lib.call(:X509_STORE_get0_param, Primitive.check_frozen(self)), seconds)
      end

      def add_file(path) = add(:X509_STORE_load_file, path)
      def add_path(path) = add(:X509_STORE_load_path, path)
      def add_cert(certificate) = add(:X509_STORE_add_cert, certificate)
      def add_crl(list) = add(:X509_STORE_add_crl, list)

      # Every `require "openssl"` calls this. The system's file takes long to parse, so that waits for the first use.
      def set_default_paths
        Primitive.check_frozen(self)
        Lib.try(:X509_STORE_load_path, self, ENV[DEFAULT_CERT_DIR_ENV] || DEFAULT_CERT_DIR)
        file = ENV[DEFAULT_CERT_FILE_ENV] || DEFAULT_CERT_FILE
        can_wait = file == DEFAULT_CERT_FILE && !@__unread.frozen?
        can_wait ? @__unread << file : Lib.try(:X509_STORE_load_file, self, file)
        nil
      end

      def verify(certificate, chain = nil, &block)
        context = StoreContext.new(self, certificate, chain)
        result = context.verify_with(block || @verify_callback)
        @error, @error_string, @chain = context.error, context.error_string, context.chain
        result
      end

      internal

      def add(function, item) = Lib.call(function, Primitive.check_frozen(self), item) && self

      def ready
        Lib.try(:X509_STORE_load_file, self, @__unread.shift) until @__unread.empty?
        @__unread.freeze
        self
      end

      # The block for a C function that verifies with this store.
      def judge = Lib.judge(@verify_callback)
    end

    class StoreContext
      undef_method :initialize_copy

      def initialize(store, certificate = nil, chain = nil)
        handle = Lib.call(:X509_STORE_CTX_new)
        Lib.call(:X509_STORE_CTX_init, handle, Lib.to_store(store), certificate, chain)
        @__handle, @verify_callback, @cert = handle, store.verify_callback, certificate
      end

      def verify = verify_with(@verify_callback)

      def chain = Lib.wrap_each(Certificate, Lib.try(:X509_STORE_CTX_get0_chain, self))
      def current_cert = Lib.wrap(Certificate, Lib.try(:X509_STORE_CTX_get_current_cert, self))
      def current_crl = Lib.wrap(CRL, Lib.try(:X509_STORE_CTX_get0_current_crl, self))
      def error = Lib.call(:X509_STORE_CTX_get_error, self)
      def error_depth = Lib.call(:X509_STORE_CTX_get_error_depth, self)
      def error_string = Lib.call(:X509_verify_cert_error_string, error)

      def error=(code)
        Lib.call(:X509_STORE_CTX_set_error, self, code)
      end

      def flags=(flags)
        Lib.call(:X509_STORE_CTX_set_flags, self, flags)
      end

      def purpose=(purpose)
        Lib.try(:X509_STORE_CTX_set_purpose, self, purpose)
      end

      def trust=(trust)
        Lib.try(:X509_STORE_CTX_set_trust, self, trust)
      end

      def time=(time)
        Lib.call(:X509_STORE_CTX_set_time, self, Integer(time))
      end

      internal

      def verify_with(callback) = Lib.call(:X509_verify_cert, self, &Lib.judge(callback))

      # Only `true` from the program's callback accepts the certificate.
      def consult(callback, is_good)
        return is_good unless callback
        accepts = begin
          true.equal?(dispatch(callback).call(is_good, self))
        rescue StandardError
          Primitive::Warnings.warn("exception in verify_callback is ignored")
          false
        end
        self.error = accepts ? V_OK : V_ERR_CERT_REJECTED if accepts || error == V_OK
        accepts
      end
    end
  end
end

module Primitive::Crypto
  def self.to_store(store) = check_kind(store, OpenSSL::X509::Store).ready

  def self.judge(callback)
    proc { |_, is_good, context| wrap(OpenSSL::X509::StoreContext, context).consult(callback, is_good) } if callback
  end
end
