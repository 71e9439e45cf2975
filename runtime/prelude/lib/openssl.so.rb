require "digest"
require "stringio"

Primitive.define_builtins("openssl")
unless Primitive::Crypto.respond_to?(:start)
  raise LoadError, "cannot load such file -- openssl.so (Tancho was built without OpenSSL)"
end

module OpenSSL
  OPENSSL_VERSION, OPENSSL_VERSION_NUMBER = Primitive::Crypto.start
  OPENSSL_LIBRARY_VERSION = OPENSSL_VERSION.freeze
  OPENSSL_FIPS = true

  class OpenSSLError < StandardError
    attr_reader :errors

    def detailed_message(...)
      return super unless Array === @errors
      [super, "OpenSSL error queue reported #{@errors.size} errors:", *@errors].join("\n")
    end
  end

  def self.fixed_length_secure_compare(left, right) = Lib.same_in_constant_time?(left, right)

  module_function

  def debug = Lib.debug?

  def debug=(on)
    Lib.debug = on
  end

  # Every call empties OpenSSL's queue: what a failure put there is in its exception.
  def errors = []

  def fips_mode = Lib.call(:EVP_default_properties_is_fips_enabled)

  def fips_mode=(on)
    Lib.call(:EVP_default_properties_enable_fips, on ? 1 : 0)
    Lib.forget_algorithms
  end

  internal

  # `Lib.call(:X509_sign, ...)` calls a C function, as the tables in runtime/openssl declare it, and raises if that
  # fails; `Lib.try` gives nil instead. An object whose `@__handle` is a C object can be passed in place of that.
  Lib = Primitive::Crypto
end

require "tancho/openssl/support"
require "tancho/openssl/digest"
require "tancho/openssl/cipher"
require "tancho/openssl/kdf"
require "tancho/openssl/random"
require "tancho/openssl/provider"
require "tancho/openssl/config"
require "tancho/openssl/bn"
require "tancho/openssl/asn1_codec"
require "tancho/openssl/asn1"
require "tancho/openssl/pkey"
require "tancho/openssl/pkey_algorithms"
require "tancho/openssl/curves"
require "tancho/openssl/x509_constants"
require "tancho/openssl/x509_name"
require "tancho/openssl/x509_extension"
require "tancho/openssl/x509_certificate"
require "tancho/openssl/x509_crl"
require "tancho/openssl/x509_store"
require "tancho/openssl/ssl_constants"
require "tancho/openssl/ssl_context"
require "tancho/openssl/ssl_socket"
require "tancho/openssl/ssl_callbacks"
require "tancho/openssl/ssl_session"

module OpenSSL
  autoload :PKCS7, "tancho/openssl/pkcs7"
  autoload :PKCS12, "tancho/openssl/pkcs12"
  autoload :OCSP, "tancho/openssl/ocsp"
  autoload :Timestamp, "tancho/openssl/timestamp"
  autoload :Netscape, "tancho/openssl/spki"
end
