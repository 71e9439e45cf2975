module OpenSSL
  module X509
    class CertificateError < OpenSSLError
    end

    class Certificate
      def self.load(input)
        input = Lib.to_input(input)
        only = Lib.try(:d2i_X509, input)
        return [Lib.wrap(Certificate, only)] if only
        source, found = Lib.call(:BIO_reading, input), []
        while (certificate = Lib.try(:PEM_read_bio_X509, source))
          found << certificate
        end
        Lib.fail(CertificateError, nil) unless Lib.last_errors.last&.at(3) == "no start line"
        found.empty? ? raise(CertificateError, "No certificates found in file") : Lib.wrap_each(Certificate, found)
      end

      def initialize(input = (is_blank = true))
        @__handle = is_blank ? Lib.call(:X509_new) : Lib.decode(input, :d2i_X509, :PEM_read_bio_X509)
        Lib.fail(CertificateError, "PEM_read_bio_X509") unless @__handle
      end

      def initialize_copy(other)
        @__handle = Lib.call(:X509_dup, other)
        self
      end

      def to_der = Lib.call(:i2d_X509, self)
      def to_pem = Lib.call(:PEM_write_bio_X509, self)
      alias to_s to_pem
      def to_text = Lib.call(:X509_print, self)
      def tbs_bytes = Lib.call(:i2d_re_X509_tbs, self)
      def ==(other) = Certificate === other && Lib.call(:X509_cmp, self, other) == 0

      def version = Lib.call(:X509_get_version, self)
      def serial = Lib.from_asn1_integer(Lib.call(:X509_get0_serialNumber, self))
      def signature_algorithm = Lib.oid_name(Lib.call(:X509_get0_tbs_sigalg, self), :OBJ_nid2ln)
      def subject = Lib.wrap(Name, Lib.call(:X509_get_subject_name, self))
      def issuer = Lib.wrap(Name, Lib.call(:X509_get_issuer_name, self))
      def not_before = Lib.from_asn1_time(Lib.call(:X509_get0_notBefore, self))
      def not_after = Lib.from_asn1_time(Lib.call(:X509_get0_notAfter, self))
      def public_key = Lib.wrap_key(Lib.call(:X509_get_pubkey, self))
      def extensions = Lib.extensions(self, :X509_get0_extensions)

      def version=(version)
        Lib.call(:X509_set_version, self, Lib.to_version(version, CertificateError))
      end

      def serial=(number)
        Lib.call(:X509_set_serialNumber, self, Lib.to_asn1_integer(number))
      end

      def subject=(name)
        Lib.call(:X509_set_subject_name, self, name)
      end

      def issuer=(name)
        Lib.call(:X509_set_issuer_name, self, name)
      end

      def not_before=(time)
        Lib.call(:X509_set1_notBefore, self, Lib.to_asn1_time(time))
      end

      def not_after=(time)
        Lib.call(:X509_set1_notAfter, self, Lib.to_asn1_time(time))
      end

      def public_key=(key)
        Lib.call(:X509_set_pubkey, self, Lib.to_public_key(key))
      end

      def extensions=(extensions)
        Lib.replace_parts(self, :X509_delete_ext, extensions, Extension) { |extension| add_extension(extension) }
      end

      def add_extension(extension) = Lib.call(:X509_add_ext, self, extension) && extension

      def sign(key, digest) = Lib.call(:X509_sign, self, Lib.to_private_key(key), Lib.to_digest_or_nil(digest)) && self
      def verify(key) = Lib.call(:X509_verify, self, Lib.to_public_key(key))
      def check_private_key(key) = Lib.call(:X509_check_private_key, self, Lib.to_private_key(key))
    end

    class RequestError < OpenSSLError
    end

    class Request
      def initialize(input = (is_blank = true))
        @__handle = is_blank ? Lib.call(:X509_REQ_new) : Lib.decode(input, :d2i_X509_REQ, :PEM_read_bio_X509_REQ)
        Lib.fail(RequestError, "PEM_read_bio_X509_REQ") unless @__handle
      end

      def initialize_copy(other)
        @__handle = Lib.call(:X509_REQ_dup, other)
        self
      end

      def to_der = Lib.call(:i2d_X509_REQ, self)
      def to_pem = Lib.call(:PEM_write_bio_X509_REQ, self)
      alias to_s to_pem
      def to_text = Lib.call(:X509_REQ_print, self)

      def version = Lib.call(:X509_REQ_get_version, self)
      def subject = Lib.wrap(Name, Lib.call(:X509_REQ_get_subject_name, self))
      def public_key = Lib.wrap_key(Lib.call(:X509_REQ_get_pubkey, self))
      def signature_algorithm = Lib.oid_name(Lib.call(:X509_REQ_get0_signature, self), :OBJ_nid2ln)

      def attributes
        Array.new(Lib.call(:X509_REQ_get_attr_count, self).clamp(0..)) do |index|
          Attribute.new(Lib.call(:i2d_X509_ATTRIBUTE, Lib.call(:X509_REQ_get_attr, self, index)))
        end
      end

      def version=(version)
        Lib.call(:X509_REQ_set_version, self, Lib.to_version(version, RequestError))
      end

      def subject=(name)
        Lib.call(:X509_REQ_set_subject_name, self, name)
      end

      def public_key=(key)
        Lib.call(:X509_REQ_set_pubkey, self, Lib.to_public_key(key))
      end

      def attributes=(attributes)
        Lib.replace_parts(self, :X509_REQ_delete_attr, attributes, Attribute) { |attribute| add_attribute(attribute) }
      end

      def add_attribute(attribute)
        Lib.call(:X509_REQ_add1_attr, self, Lib.check_kind(attribute, Attribute).encoded) && attribute
      end

      def sign(key, digest)
        Lib.call(:X509_REQ_sign, self, Lib.to_private_key(key), Lib.to_digest_or_nil(digest)) && self
      end

      def verify(key) = Lib.call(:X509_REQ_verify, self, Lib.to_public_key(key))
    end
  end
end

module Primitive::Crypto
  def self.to_version(version, error)
    (version = Primitive.to_long(version)) < 0 ? raise(error, "version must be >= 0!") : version
  end
end
