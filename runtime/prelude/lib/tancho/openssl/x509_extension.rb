module OpenSSL
  module X509
    class ExtensionError < OpenSSLError
    end

    class Extension
      def initialize(oid, value = (is_encoded = true), critical = false)
        return @__handle = Lib.call(:d2i_X509_EXTENSION, Lib.to_der(oid)) if is_encoded
        @__handle = Lib.call(:X509_EXTENSION_new)
        self.oid, self.value, self.critical = oid, value, critical
      end

      def initialize_copy(other)
        @__handle = Lib.call(:X509_EXTENSION_dup, other)
        self
      end

      def oid = Lib.oid_name(Lib.call(:X509_EXTENSION_get_object, self))
      def critical? = Lib.call(:X509_EXTENSION_get_critical, self)

      def value
        Lib.try(:X509V3_EXT_print, self) || Lib.call(:ASN1_STRING_print, Lib.call(:X509_EXTENSION_get_data, self))
      end

      def value_der = Lib.octets(Lib.call(:X509_EXTENSION_get_data, self))
      def to_der = Lib.call(:i2d_X509_EXTENSION, self)

      def oid=(name)
        oid = Lib.try(:OBJ_txt2obj, name) || Lib.fail(ExtensionError, "OBJ_txt2obj")
        Lib.call(:X509_EXTENSION_set_object, self, oid)
      end

      def value=(der)
        data = Lib.call(:ASN1_OCTET_STRING_new)
        Lib.call(:ASN1_STRING_set, data, Lib.to_der(der))
        Lib.call(:X509_EXTENSION_set_data, self, data)
      end

      def critical=(on)
        Lib.call(:X509_EXTENSION_set_critical, self, on ? 1 : 0)
      end
    end

    class ExtensionFactory
      attr_reader :issuer_certificate, :subject_certificate, :subject_request, :crl
      attr_accessor :config

      def initialize(issuer = nil, subject = nil, request = nil, crl = nil)
        self.issuer_certificate = issuer if issuer
        self.subject_certificate = subject if subject
        self.subject_request = request if request
        self.crl = crl if crl
      end

      def issuer_certificate=(certificate)
        @issuer_certificate = Lib.check_kind(certificate, Certificate)
      end

      def subject_certificate=(certificate)
        @subject_certificate = Lib.check_kind(certificate, Certificate)
      end

      def subject_request=(request)
        @subject_request = Lib.check_kind(request, Request)
      end

      def crl=(list)
        @crl = Lib.check_kind(list, CRL)
      end

      def create_ext(oid, value, critical = false)
        value = "#{"critical," if critical}#{Primitive.to_str(value)}"
        name = (nid = Lib.call(:OBJ_ln2nid, oid)) == 0 ? oid : Lib.call(:OBJ_nid2sn, nid)
        sources = [@config, @issuer_certificate, @subject_certificate, @subject_request, @crl]
        made = Lib.try(:X509V3_EXT_nconf, *sources, name, value)
        Lib.wrap(Extension, made || Lib.fail(ExtensionError, "#{oid} = #{value}"))
      end
    end
  end
end

module Primitive::Crypto
  def self.extensions(owner, function) = wrap_each(OpenSSL::X509::Extension, try(function, owner) || [])

  # Takes every part out with `remove`, and then yields each of the new ones.
  def self.replace_parts(owner, remove, parts, klass, &add)
    parts = check_array(parts).map { |part| check_kind(part, klass) }
    nil while try(remove, owner)
    parts.each(&add)
  end
end
