module OpenSSL
  module Netscape
    class SPKIError < OpenSSLError
    end

    # A public key and a challenge, signed with the private key.
    class SPKI
      def initialize(input = (is_blank = true))
        @__challenge = "".b
        return if is_blank
        input = Primitive.to_str(input)
        adopt(Lib.try(:d2i_NETSCAPE_SPKI, input.unpack1("m")) || Lib.call(:d2i_NETSCAPE_SPKI, input))
      end

      def to_der = Lib.call(:i2d_NETSCAPE_SPKI, encoded)
      def to_pem = [to_der].pack("m0")
      alias to_s to_pem
      def to_text = Lib.call(:NETSCAPE_SPKI_print, encoded)

      def challenge = (@__challenge.dup unless @__challenge.empty?)

      def challenge=(text)
        @__challenge = Primitive.to_str(text).b
      end

      def public_key = PKey.read(key_der)

      def public_key=(key)
        @__key = Lib.call(:i2d_PUBKEY_bio, Lib.to_public_key(key))
      end

      def sign(key, digest)
        handle = encoded
        Lib.call(:NETSCAPE_SPKI_sign, handle, Lib.to_private_key(key), Lib.to_digest(digest))
        adopt(handle)
      end

      def verify(key) = Lib.call(:NETSCAPE_SPKI_verify, encoded, Lib.to_public_key(key))

      internal

      def key_der = @__key || raise(SPKIError, "no public key set")

      def adopt(handle)
        content, *@__signature = ASN1.decode(Lib.call(:i2d_NETSCAPE_SPKI, handle)).value
        @__key, @__challenge = content.value[0].to_der, content.value[1].value
        self
      end

      # Until it is signed, the key's own algorithm stands in for the signature's.
      def encoded
        signature = @__signature || [ASN1.decode(key_der).value[0], ASN1::BitString.new("")]
        content = ASN1::Sequence.new([key_der, ASN1::IA5String.new(@__challenge)])
        Lib.call(:d2i_NETSCAPE_SPKI, ASN1::Sequence.new([content, *signature]).to_der)
      end
    end
  end
end
