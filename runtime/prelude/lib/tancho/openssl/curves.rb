module OpenSSL
  class PKey::EC < PKey::PKey
    EXPLICIT_CURVE = 0
    NAMED_CURVE = 1

    def self.builtin_curves = Lib.curves.map { |nid, comment| [Lib.call(:OBJ_nid2sn, nid), comment] }

    def self.generate(curve)
      parameters = Lib.wrap_key(Lib.curve_parameters(curve))
      Lib.wrap(self, Lib.generate(:EVP_PKEY_keygen_init, :EVP_PKEY_keygen, parameters, nil, nil))
    end

    def initialize(source = nil, password = nil, &block)
      load_key(PKey::EC, !source.nil?) do
        next Lib.curve_parameters(source) if Group === source
        Lib.decode_key(source = Lib.to_input(source), password, block) || Lib.curve_parameters(source)
      end
    end

    def group = Lib.wrap(Group, Lib.try(:EC_KEY_get0_group, parts))

    def private_key = Lib.wrap(BN, Lib.try(:EC_KEY_get0_private_key, parts))

    def public_key = group&.then { |group| group.copy_of_point(Lib.try(:EC_KEY_get0_public_key, parts)) }

    def private? = !!private_key
    alias private_key? private?

    def public? = !!Lib.try(:EC_KEY_get0_public_key, parts)
    alias public_key? public?

    %i[group= private_key= public_key=].each { |name| define_method(name) { |_| refuse_change } }

    def generate_key! = refuse_change
    alias generate_key generate_key!

    def check_key = Lib.call(private? ? :EVP_PKEY_check : :EVP_PKEY_public_check, Lib.call(:EVP_PKEY_CTX_new, self))

    def export(cipher = nil, password = nil, &block)
      exports_private? ? export_traditional(cipher, password, block) : public_to_pem
    end
    alias to_pem export

    def to_der = exports_private? ? Lib.call(:i2d_PrivateKey_bio, self) : public_to_der

    class Group
      class Error < OpenSSLError
      end

      def initialize(*arguments)
        raise "EC_GROUP is already initialized" if @__handle
        @__handle = case arguments.size
        when 1 then Group === arguments[0] ? Lib.call(:EC_GROUP_dup, arguments[0]) : parse(Lib.to_input(arguments[0]))
        when 4 then Lib.call(constructor(arguments[0]), *arguments.drop(1).map { |number| Lib.to_big(number) })
        else raise ArgumentError, "wrong number of arguments (given #{arguments.size}, expected 1 or 4)"
        end
      end

      def initialize_copy(other)
        @__handle = Lib.call(:EC_GROUP_dup, other)
        self
      end

      # OpenSSL cannot compare groups that have no generator yet.
      def eql?(other)
        are_whole = Lib.try(:EC_GROUP_get0_generator, other) && Lib.try(:EC_GROUP_get0_generator, self)
        are_whole ? !Lib.call(:EC_GROUP_cmp, self, other) : equal?(other)
      end
      alias == eql?

      def generator = dup.copy_of_point(Lib.try(:EC_GROUP_get0_generator, self))

      def set_generator(point, order, cofactor)
        Lib.call(:EC_GROUP_set_generator, self, point, Lib.to_big(order), Lib.to_big(cofactor)) && self
      end

      def order = BN.new(0).tap { |number| Lib.call(:EC_GROUP_get_order, self, number) }
      def cofactor = BN.new(0).tap { |number| Lib.call(:EC_GROUP_get_cofactor, self, number) }
      def degree = Lib.call(:EC_GROUP_get_degree, self)
      def curve_name = (nid = Lib.call(:EC_GROUP_get_curve_name, self)) == 0 ? nil : Lib.call(:OBJ_nid2sn, nid)
      def asn1_flag = Lib.call(:EC_GROUP_get_asn1_flag, self)
      def point_conversion_form = Lib::POINT_FORMS.key(Lib.call(:EC_GROUP_get_point_conversion_form, self))
      def seed = (size = Lib.call(:EC_GROUP_get_seed_len, self)) == 0 ? nil : Lib.call(:EC_GROUP_get_seed, self, size)

      def asn1_flag=(flag)
        Lib.call(:EC_GROUP_set_asn1_flag, self, flag)
      end

      def point_conversion_form=(form)
        Lib.call(:EC_GROUP_set_point_conversion_form, self, Lib.to_point_form(form))
      end

      def seed=(seed)
        Lib.call(:EC_GROUP_set_seed, self, seed)
      end

      def to_der = Lib.call(:i2d_ECPKParameters, self)
      def to_pem = Lib.call(:PEM_write_bio_ECPKParameters, self)
      def to_text = Lib.call(:ECPKParameters_print, self)

      internal

      def parse(input)
        group = Lib.try(:PEM_read_bio_ECPKParameters, input) || Lib.try(:d2i_ECPKParameters, input)
        return group if group
        nid = Lib.call(:OBJ_sn2nid, input)
        raise Error, "unknown curve name (#{input})" if nid == 0
        Lib.try(:EC_GROUP_new_by_curve_name, nid) or Lib.fail(Error, "unable to create curve (#{input})")
      end

      def constructor(field)
        { GFp: :EC_GROUP_new_curve_GFp, GF2m: :EC_GROUP_new_curve_GF2m }[field] or
          raise ArgumentError, "unknown #{Symbol === field ? "symbol" : "argument"}, must be :GFp or :GF2m"
      end

      def copy_of_point(point) = point && Point.allocate.assign(self, Lib.call(:EC_POINT_dup, point, self))
    end

    class Point
      class Error < OpenSSLError
      end

      attr_reader :group

      def initialize(group, encoding = (no_encoding = true))
        raise Error, "EC_POINT already initialized" if @__handle
        return no_encoding ? initialize_copy(group) : raise(ArgumentError, "invalid second argument") if Point === group
        assign(group, Lib.call(:EC_POINT_new, group))
        return if no_encoding
        encoding = encoding.zero? ? "\0" : encoding.to_s(2) if BN === encoding
        Lib.call(:EC_POINT_oct2point, group, self, encoding)
      end

      def initialize_copy(other) = assign(other.group.dup, Lib.call(:EC_POINT_dup, other, other.group))

      def eql?(other) = @group == Lib.check_kind(other, Point).group && !Lib.call(:EC_POINT_cmp, @group, self, other)
      alias == eql?

      def infinity? = Lib.call(:EC_POINT_is_at_infinity, @group, self)
      def on_curve? = Lib.call(:EC_POINT_is_on_curve, @group, self)
      def invert! = Lib.call(:EC_POINT_invert, @group, self) && self
      def set_to_infinity! = Lib.call(:EC_POINT_set_to_infinity, @group, self) && self

      def make_affine!
        Primitive::Warnings.warn("OpenSSL::PKey::EC::Point#make_affine! is deprecated")
        self
      end

      def to_octet_string(form)
        form = Lib.to_point_form(form)
        size = Lib.call(:EC_POINT_point2oct, @group, self, form, nil)
        size, bytes = Lib.call(:EC_POINT_point2oct, @group, self, form, size)
        size > 0 ? bytes : Lib.fail(Error, "EC_POINT_point2oct")
      end

      def add(other) = Point.new(@group).tap { |sum| Lib.call(:EC_POINT_add, @group, sum, self, other) }

      def mul(factor, generator_factor = nil, unsupported = nil)
        if Array === factor || unsupported
          raise NotImplementedError, "OpenSSL::PKey::EC::Point#mul with arrays is no longer supported"
        end
        factor, generator_factor = Lib.to_big(factor), generator_factor && Lib.to_big(generator_factor)
        Point.new(@group).tap { |product| Lib.call(:EC_POINT_mul, @group, product, generator_factor, self, factor) }
      end

      internal

      def assign(group, handle)
        @group, @__handle = group, handle
        self
      end
    end

    internal

    # The key's handle keeps these too, so what they lend stays valid.
    def parts = Lib.call(:EVP_PKEY_get1_EC_KEY, self)

    def exports_private? = public? ? private? : refuse("can't export - no public key set")
  end
end

module Primitive::Crypto
  POINT_FORMS = { compressed: 2, uncompressed: 4, hybrid: 6 }.freeze

  def self.to_point_form(form)
    POINT_FORMS[form] or raise ArgumentError,
      "unsupported point conversion form #{Primitive.inspect(form)} (expected :compressed, :uncompressed, or :hybrid)"
  end

  # A key that has only a curve, given as a Group or by its name.
  def self.curve_parameters(curve)
    unless OpenSSL::PKey::EC::Group === curve
      nid = Primitive.to_str(curve).b.include?("\0") ? 0 : call(:OBJ_sn2nid, curve)
      curve = try(:EC_GROUP_new_by_curve_name, nid) or raise OpenSSL::PKey::PKeyError, "invalid curve name"
    end
    decode_bare_key(call(:i2d_ECPKParameters, curve), "EC", KEY_PARAMETERS) or
      fail(OpenSSL::PKey::PKeyError, "invalid curve")
  end
end
