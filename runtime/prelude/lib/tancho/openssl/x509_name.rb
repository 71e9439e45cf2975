module OpenSSL
  module X509
    class NameError < OpenSSLError
    end

    class Name
      include Comparable

      COMPAT = 0
      RFC2253 = 0x1110317
      ONELINE = 0x82031f
      MULTILINE = 0x2a40006
      DEFAULT_OBJECT_TYPE = ASN1::UTF8STRING
      OBJECT_TYPE_TEMPLATE = Hash.new(DEFAULT_OBJECT_TYPE).update(
        %w[C countryName serialNumber dnQualifier].to_h { |field| [field, ASN1::PRINTABLESTRING] },
        %w[DC domainComponent emailAddress].to_h { |field| [field, ASN1::IA5STRING] },
      ).freeze

      def initialize(source = (no_source = true), template = nil)
        entries = no_source ? [] : Primitive.try_to_ary(source)
        @__handle = entries ? Lib.call(:X509_NAME_new) : Lib.call(:d2i_X509_NAME, Lib.to_der(source))
        entries&.each do |entry|
          field, value, type = Lib.check_array(entry)
          add_entry(field, value, type || dispatch(template || OBJECT_TYPE_TEMPLATE)[field] || DEFAULT_OBJECT_TYPE)
        end
      end

      def initialize_copy(other)
        @__handle = Lib.call(:X509_NAME_dup, other)
        self
      end

      def add_entry(field, value, type = nil, loc: -1, set: 0)
        Lib.call(:X509_NAME_add_entry_by_txt, self, field, type || OBJECT_TYPE_TEMPLATE[field], value, loc, set) && self
      end

      def to_a
        Array.new(Lib.call(:X509_NAME_entry_count, self)) do |index|
          entry = Lib.call(:X509_NAME_get_entry, self, index)
          data = Lib.call(:X509_NAME_ENTRY_get_data, entry)
          field = Lib.oid_name(Lib.call(:X509_NAME_ENTRY_get_object, entry))
          [field, Lib.octets(data), Lib.call(:ASN1_STRING_type, data)]
        end
      end

      def to_s(format = nil)
        format ? Lib.call(:X509_NAME_print_ex, self, format)[1] : Lib.call(:X509_NAME_oneline, self)
      end

      def to_utf8 = to_s(RFC2253 & ~ESCAPE_HIGH_BYTES).force_encoding(Encoding::UTF_8)
      def to_der = Lib.call(:i2d_X509_NAME, self)
      def inspect = "#<#{Primitive.class_of(self)} #{to_utf8}>"

      def cmp(other) = (Lib.call(:X509_NAME_cmp, self, other) <=> 0 if Name === other)
      alias <=> cmp
      def eql?(other) = cmp(other) == 0
      def hash = Lib.call(:X509_NAME_hash_ex, self)
      def hash_old = Lib.call(:X509_NAME_hash_old, self)

      internal

      ESCAPE_HIGH_BYTES = 4
    end

    class AttributeError < OpenSSLError
    end

    class Attribute
      def initialize(oid, value = (is_encoded = true))
        if is_encoded
          der = Lib.call(:i2d_X509_ATTRIBUTE, Lib.call(:d2i_X509_ATTRIBUTE, Lib.to_der(oid)))
          oid, value = ASN1.decode(der).value
          oid = oid.oid
        end
        self.oid, self.value = oid, value
      end

      def oid = Lib.oid_name(@__oid)

      def oid=(name)
        @__oid = Lib.try(:OBJ_txt2obj, name) || Lib.fail(AttributeError, "OBJ_txt2obj")
      end

      def value = ASN1.decode(@__values)

      def value=(set)
        der = Lib.to_der(Lib.check_kind(set, ASN1::ASN1Data))
        raise AttributeError, "attribute value must be ASN1::Set" unless der.start_with?("\x31")
        @__values = der
      end

      def to_der = Lib.call(:i2d_X509_ATTRIBUTE, encoded)

      internal

      def encoded
        Lib.call(:d2i_X509_ATTRIBUTE, ASN1::Sequence.new([Lib.call(:i2d_ASN1_OBJECT, @__oid), @__values]).to_der)
      end
    end
  end
end
