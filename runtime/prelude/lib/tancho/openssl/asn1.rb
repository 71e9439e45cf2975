module OpenSSL
  module ASN1
    class ASN1Error < OpenSSLError
    end

    UNIVERSAL_TAG_NAME = [
      *%w[EOC BOOLEAN INTEGER BIT_STRING OCTET_STRING NULL OBJECT OBJECT_DESCRIPTOR EXTERNAL REAL ENUMERATED],
      *%w[EMBEDDED_PDV UTF8STRING RELATIVE_OID], nil, nil,
      *%w[SEQUENCE SET NUMERICSTRING PRINTABLESTRING T61STRING VIDEOTEXSTRING IA5STRING UTCTIME GENERALIZEDTIME],
      *%w[GRAPHICSTRING ISO64STRING GENERALSTRING UNIVERSALSTRING CHARACTER_STRING BMPSTRING],
    ].freeze
    UNIVERSAL_TAG_NAME.each_with_index { |name, tag| const_set(name, tag) if name }

    class ASN1Data
      attr_accessor :value, :tag, :tag_class, :indefinite_length
      alias infinite_length indefinite_length
      alias infinite_length= indefinite_length=

      def initialize(value, tag, tag_class) = assign(value, tag, tag_class)

      def to_der
        return Codec.encode_constructed(self) if ::Array === @value
        raise ASN1Error, "indefinite length form cannot be used with primitive encoding" if @indefinite_length
        Codec.encode_primitive(self)
      end

      internal

      def assign(value, tag, tag_class)
        raise ASN1Error, "invalid tag class" unless Symbol === tag_class
        @tag, @value, @tag_class, @indefinite_length = tag, value, tag_class, false
        self
      end

      def assign_typed(value, *tagging)
        raise ArgumentError, "wrong number of arguments (given #{tagging.size + 1}, expected 1..4)" if tagging.size > 3
        tag, mode, tag_class = tagging.empty? ? Codec.default_tag(self) : tagging
        raise ASN1Error, "must specify tag number" if tag.nil?
        raise ASN1Error, "invalid tagging method" unless mode.nil? || Symbol === mode
        assign(value, tag, tag_class || (mode ? :CONTEXT_SPECIFIC : :UNIVERSAL))
        @tagging = mode
        @unused_bits = 0 if BitString === self
        self
      end

      def tagging_mode = @tagging
    end

    class Primitive < ASN1Data
      attr_accessor :tagging
      undef_method :indefinite_length=, :infinite_length=

      def initialize(value, *tagging) = assign_typed(value, *tagging)

      def to_der = Codec.encode_primitive(self)
    end

    class Constructive < ASN1Data
      include Enumerable

      attr_accessor :tagging

      def initialize(value, *tagging) = assign_typed(value, *tagging)

      def to_der = Codec.encode_constructed(self)

      def each(&block)
        dispatch(@value).each(&block)
        self
      end
    end

    class EndOfContent < ASN1Data
      def initialize = assign_typed("".b, EOC)

      def to_der = "\0\0".b
    end

    class BitString < ASN1::Primitive
      attr_accessor :unused_bits
    end

    class ObjectId < ASN1::Primitive
      def self.register(oid, short_name, long_name) = Lib.call(:OBJ_create, oid, short_name, long_name)

      def sn = known_as(:OBJ_nid2sn)
      alias short_name sn

      def ln = known_as(:OBJ_nid2ln)
      alias long_name ln

      def oid = Lib.dotted_oid(Lib.to_oid(@value))

      def ==(other) = ObjectId === other && oid == other.oid

      internal

      def known_as(naming) = (nid = Lib.call(:OBJ_txt2nid, @value)) == 0 ? nil : Lib.call(naming, nid)
    end

    module_function

    def decode(der) = Codec::Reader.new(der, nil).read_only_value

    def decode_all(der) = Codec::Reader.new(der, nil).read_all

    def traverse(der, &block)
      Codec::Reader.new(der, block || raise(LocalJumpError, "no block given (yield)")).read_only_value
      nil
    end

    internal

    Codec = Lib::Asn1

    public

    {
      EndOfContent: EOC, Boolean: BOOLEAN, Integer: INTEGER, Null: NULL,
      BitString: BIT_STRING, OctetString: OCTET_STRING,
      ObjectId: OBJECT, Enumerated: ENUMERATED, UTF8String: UTF8STRING, Sequence: SEQUENCE, Set: SET,
      NumericString: NUMERICSTRING, PrintableString: PRINTABLESTRING, T61String: T61STRING,
      VideotexString: VIDEOTEXSTRING, IA5String: IA5STRING, UTCTime: UTCTIME, GeneralizedTime: GENERALIZEDTIME,
      GraphicString: GRAPHICSTRING, ISO64String: ISO64STRING, GeneralString: GENERALSTRING,
      UniversalString: UNIVERSALSTRING, BMPString: BMPSTRING,
    }.each_pair do |name, tag|
      parent = tag == SEQUENCE || tag == SET ? Constructive : ASN1::Primitive
      klass = const_defined?(name, false) ? const_get(name, false) : const_set(name, Class.new(parent))
      Codec::CLASSES[tag], Codec::TAGS[klass] = klass, tag
      define_method(name) { |*arguments| dispatch(klass).new(*arguments) }
      module_function name
    end
  end
end
