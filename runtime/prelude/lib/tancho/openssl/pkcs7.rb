module OpenSSL
  class PKCS7
    class PKCS7Error < OpenSSLError
    end

    Lib.define_constants(self, "", {
      TEXT: 1, NOCERTS: 2, NOSIGS: 4, NOCHAIN: 8, NOINTERN: 0x10, NOVERIFY: 0x20, DETACHED: 0x40, BINARY: 0x80,
      NOATTR: 0x100, NOSMIMECAP: 0x200,
    })

    def self.read_smime(input)
      handle, content = Lib.try(:SMIME_read_PKCS7, Lib.to_input(input))
      PKCS7.allocate.adopt_parsed(handle, content)
    end

    def self.write_smime(document, content = nil, flags = nil)
      content ||= Lib.check_kind(document, PKCS7).data
      flags = Primitive::Sys.to_c_int(flags || 0) | (content && document.detached? ? DETACHED : 0)
      Lib.call(:SMIME_write_PKCS7, document, content && Lib.to_input(content), flags)
    end

    def self.sign(certificate, key, content, others = nil, flags = nil)
      content = Lib.to_input(content)
      handle = Lib.call(:PKCS7_sign, certificate, Lib.to_private_key(key), others, content, flags || 0)
      PKCS7.allocate.adopt(handle, content)
    end

    def self.encrypt(certificates, content, cipher = nil, flags = nil)
      raise ArgumentError, "name a cipher, such as aes-128-cbc: RC2-40-CBC is no longer the default" unless cipher
      content, cipher = Lib.to_input(content), Lib.to_cipher(cipher)
      PKCS7.allocate.adopt(Lib.call(:PKCS7_encrypt, certificates, content, cipher, flags || 0), content, cipher)
    end

    attr_reader :data
    attr_accessor :error_string

    def initialize(input = (is_blank = true))
      return adopt(Lib.call(:PKCS7_new), nil) if is_blank
      adopt_parsed(Lib.decode(input, :d2i_PKCS7, :PEM_read_bio_PKCS7), nil)
    end

    def initialize_copy(other)
      @__handle = Lib.call(:PKCS7_dup, other)
      self
    end

    def to_der = Lib.call(:i2d_PKCS7, self)
    def to_pem = Lib.call(:PEM_write_bio_PKCS7, self)
    alias to_s to_pem
    def to_text = Lib.call(:PKCS7_print_ctx, self)

    def type = TYPES.key(Lib.call(:PKCS7_get_type, self))

    def type=(name)
      number = TYPES[Symbol === name ? name : Primitive.to_str(name).to_sym] or
        raise PKCS7Error, "unknown type \"#{name}\""
      Lib.call(:PKCS7_set_type, self, number)
    end

    def detached? = type == :signed && !!Lib.try(:PKCS7_get_detached, self)
    alias detached detached?

    def detached=(on)
      raise PKCS7Error, "must specify a boolean" unless true.equal?(on) || false.equal?(on)
      raise PKCS7Error, "operation not supported on this type" unless type == :signed
      Lib.call(:PKCS7_set_detached, self, on ? 1 : 0)
    end

    def cipher=(cipher)
      Lib.call(:PKCS7_set_cipher, self, Lib.to_cipher(cipher))
    end

    def certificates = Lib.wrap_each(X509::Certificate, Lib.try(:PKCS7_get_certificates, self))
    def crls = Lib.wrap_each(X509::CRL, Lib.try(:PKCS7_get_crls, self))
    def signers = Lib.wrap_each(SignerInfo, Lib.try(:PKCS7_get_signer_info, self) || [])
    def recipients = Lib.wrap_each(RecipientInfo, Lib.try(:PKCS7_get_recipient_info, self) || [])

    def add_certificate(certificate) = Lib.call(:PKCS7_add_certificate, self, certificate) && self
    def add_crl(list) = Lib.call(:PKCS7_add_crl, self, list) && self
    def add_signer(signer) = Lib.check_kind(signer, SignerInfo).join(self) && self
    def add_recipient(recipient) = Lib.check_kind(recipient, RecipientInfo).join(self) && self

    def certificates=(certificates)
      Lib.call(:PKCS7_clear_certificates, self)
      dispatch(certificates).each { |certificate| add_certificate(certificate) }
    end

    def crls=(lists)
      Lib.call(:PKCS7_clear_crls, self)
      dispatch(lists).each { |list| add_crl(list) }
    end

    def add_data(content)
      bytes = Lib.to_input(content)
      Lib.call(:PKCS7_content_new, self, TYPES[:data]) if type == :signed
      sink = Lib.call(:PKCS7_dataInit, self)
      (bytes.empty? || Lib.try(:BIO_write, sink, bytes)) && Lib.try(:BIO_flush, sink) or
        Lib.fail(PKCS7Error, "BIO_write")
      Lib.call(:PKCS7_dataFinal, self, sink)
      @data = nil
      content
    end
    alias data= add_data

    def verify(certificates, store, content = nil, flags = nil)
      store, content = Lib.to_store(store), (content ||= @data) && Lib.to_input(content)
      result, @data = Lib.call(:PKCS7_verify, self, certificates, store, content, flags || 0, &store.judge)
      @error_string = result == 1 ? nil : Lib.last_errors.first&.at(3)
      result == 1
    end

    def decrypt(key, certificate = nil, flags = nil)
      Lib.call(:PKCS7_decrypt, self, Lib.to_private_key(key), certificate, flags || 0)
    end

    class SignerInfo
      def initialize(certificate, key, digest)
        @__means = [certificate, Lib.to_private_key(key), Lib.to_digest(digest)]
        @__handle = Lib.call(:PKCS7_SIGNER_INFO_new)
        Lib.call(:PKCS7_SIGNER_INFO_set, self, *@__means)
      end

      def issuer = X509::Name.new(fields[1].value[0].to_der)
      def serial = fields[1].value[1].value

      def signed_time
        attributes = fields.find { |field| field.tag_class == :CONTEXT_SPECIFIC && field.tag == 0 }
        _, times = attributes&.value&.map { |attribute| attribute.value }&.find do |name, _|
          name.value == "signingTime"
        end
        times ? times.value[0].value : raise(PKCS7Error, "the signer gave no time")
      end

      internal

      def fields = ASN1.decode(Lib.call(:i2d_PKCS7_SIGNER_INFO, self)).value

      # A copy through DER would lose the key that is yet to sign.
      def join(document)
        @__means ? Lib.call(:PKCS7_add_signature, document, *@__means) : Lib.call(:PKCS7_add_signer, document, self)
      end
    end

    class RecipientInfo
      def initialize(certificate)
        @__certificate, @__handle = certificate, Lib.call(:PKCS7_RECIP_INFO_new)
        Lib.call(:PKCS7_RECIP_INFO_set, self, certificate)
      end

      def issuer = X509::Name.new(fields[1].value[0].to_der)
      def serial = fields[1].value[1].value
      def enc_key = fields[3].value

      internal

      def fields = ASN1.decode(Lib.call(:i2d_PKCS7_RECIP_INFO, self)).value

      def join(document)
        return Lib.call(:PKCS7_add_recipient, document, @__certificate) if @__certificate
        Lib.call(:PKCS7_add_recipient_info, document, self)
      end
    end

    internal

    TYPES = { data: 21, signed: 22, enveloped: 23, signedAndEnveloped: 24, digest: 25, encrypted: 26 }.freeze

    def adopt(handle, content, cipher = nil)
      @__handle, @__cipher, @data, @error_string = handle, cipher, content, nil
      self
    end

    def adopt_parsed(handle, content)
      Lib.fail(PKCS7Error, "Could not parse the PKCS7") unless handle
      raise PKCS7Error, "No content in PKCS7" if Lib.call(:PKCS7_get_type, handle) == 0
      adopt(handle, content)
    end
  end
end
