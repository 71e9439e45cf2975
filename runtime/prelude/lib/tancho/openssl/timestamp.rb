# Time-stamps (RFC 3161). OpenSSL checks, signs and verifies the messages; their fields are read from the DER.

module OpenSSL
  module Timestamp
    class TimestampError < OpenSSLError
    end

    class Request
      def initialize(input = (is_blank = true))
        @__version, @__algorithm, @__imprint, @__wants_certificate = 1, "NULL", "".b, true
        return if is_blank
        handle = Lib.try(:d2i_TS_REQ, Lib.to_input(input)) or
          Lib.fail(TimestampError, "Error when decoding the timestamp request")
        @__der = Lib.call(:i2d_TS_REQ, handle)
        version, imprint, *rest = ASN1.decode(@__der).value
        algorithm, digest = imprint.value
        @__version, @__algorithm, @__imprint = version.value.to_i, algorithm.value[0].value, digest.value
        @__policy, @__nonce, @__wants_certificate = [ASN1::ObjectId, ASN1::Integer, ASN1::Boolean].map do |type|
          rest.grep(type)[0]&.value
        end
        @__extensions = rest.find { |field| field.tag_class == :CONTEXT_SPECIFIC }
      end

      def version = @__version
      def algorithm = @__algorithm.dup
      def message_imprint = @__imprint.dup
      def policy_id = @__policy&.dup
      def nonce = @__nonce&.dup
      def cert_requested? = !!@__wants_certificate

      def version=(version)
        @__der, @__version = nil, Lib.to_version(version, TimestampError)
      end

      def algorithm=(name)
        @__der, @__algorithm = nil, Lib.oid_name(Lib.to_oid(name))
      end

      def message_imprint=(bytes)
        @__der, @__imprint = nil, Primitive.to_str(bytes).b
      end

      def policy_id=(name)
        @__der, @__policy = nil, Lib.oid_name(Lib.to_oid(name))
      end

      def nonce=(number)
        @__der, @__nonce = nil, Lib.from_asn1_integer(Lib.to_asn1_integer(number))
      end

      def cert_requested=(on)
        @__der, @__wants_certificate = nil, on
      end

      def to_der
        return @__der.dup if @__der
        raise TimestampError, "Message imprint missing algorithm" if @__algorithm == "NULL"
        raise TimestampError, "Message imprint missing hashed message" if @__imprint.empty?
        algorithm = ASN1::Sequence.new([ASN1::ObjectId.new(@__algorithm), ASN1::Null.new(nil)])
        ASN1::Sequence.new([
          ASN1::Integer.new(@__version), ASN1::Sequence.new([algorithm, ASN1::OctetString.new(@__imprint)]),
          @__policy && ASN1::ObjectId.new(@__policy), @__nonce && ASN1::Integer.new(@__nonce),
          (ASN1::Boolean.new(true) if @__wants_certificate), @__extensions,
        ].compact).to_der
      end

      def to_text = Lib.call(:TS_REQ_print_bio, encoded)

      internal

      def encoded = Lib.call(:d2i_TS_REQ, to_der)
    end

    class Response
      Lib.define_constants(self, "", {
        GRANTED: 0, GRANTED_WITH_MODS: 1, REJECTION: 2, WAITING: 3, REVOCATION_WARNING: 4, REVOCATION_NOTIFICATION: 5,
      })

      def initialize(input)
        @__handle = Lib.try(:d2i_TS_RESP, Lib.to_input(input)) or
          Lib.fail(TimestampError, "Error when decoding the timestamp response")
      end

      def to_der = Lib.call(:i2d_TS_RESP, self)
      def to_text = Lib.call(:TS_RESP_print_bio, self)
      def status = status_fields[0].value
      def status_text = status_fields.grep(ASN1::Sequence).flat_map { |texts| texts.value.map { |text| text.value } }
      def token = Lib.wrap(PKCS7, Lib.try(:TS_RESP_get_token, self))
      def token_info = Lib.wrap(TokenInfo, Lib.try(:TS_RESP_get_tst_info, self))

      def failure_info
        bits = status_fields.grep(ASN1::BitString)[0]&.value&.unpack1("B*") or return
        FAILURES.find { |_, bit| bits[bit] == "1" }&.first or raise TimestampError, "Unrecognized failure info."
      end

      def tsa_certificate
        signer = (signed = token)&.signers&.first or return
        Lib.wrap(X509::Certificate, Lib.try(:PKCS7_cert_from_signer_info, signed, signer))
      end

      def verify(request, store, intermediates = nil)
        context = Lib.call(:TS_REQ_to_TS_VERIFY_CTX, Lib.check_kind(request, Request).encoded)
        Lib.call(:TS_VERIFY_CTX_set_store, context, Lib.to_store(store))
        Lib.call(:TS_VERIFY_CTX_set_certs, context, [*Lib.check_array(intermediates || []), *token&.certificates])
        Lib.call(:TS_VERIFY_CTX_add_flags, context, VERIFY_SIGNATURE)
        Lib.call(:TS_RESP_verify_response, context, self, &store.judge) && self
      end

      internal

      VERIFY_SIGNATURE = 1
      FAILURES = {
        BAD_ALG: 0, BAD_REQUEST: 2, BAD_DATA_FORMAT: 5, TIME_NOT_AVAILABLE: 14, UNACCEPTED_POLICY: 15,
        UNACCEPTED_EXTENSION: 16, ADD_INFO_NOT_AVAILABLE: 17, SYSTEM_FAILURE: 25,
      }.freeze

      def status_fields = ASN1.decode(to_der).value[0].value
    end

    class TokenInfo
      def initialize(input)
        @__handle = Lib.try(:d2i_TS_TST_INFO, Lib.to_input(input)) or
          Lib.fail(TimestampError, "Error when decoding the timestamp token info")
      end

      def to_der = Lib.call(:i2d_TS_TST_INFO, self)
      def to_text = Lib.call(:TS_TST_INFO_print_bio, self)
      def version = fields[0].value.to_i
      def policy_id = fields[1].value
      def algorithm = fields[2].value[0].value[0].value
      def message_imprint = fields[2].value[1].value
      def serial_number = fields[3].value
      def gen_time = fields[4].value
      def ordering = !!fields.grep(ASN1::Boolean)[0]&.value
      def nonce = fields.drop(5).grep(ASN1::Integer)[0]&.value

      internal

      def fields = ASN1.decode(to_der).value
    end

    class Factory
      attr_accessor :default_policy_id, :serial_number, :gen_time, :additional_certs, :allowed_digests

      def create_timestamp(key, certificate, request)
        policy = Lib.check_kind(request, Request).policy_id || @default_policy_id
        raise TimestampError, "@gen_time must be a Time." unless Time === @gen_time
        raise TimestampError, "@serial_number must be set." unless @serial_number
        raise TimestampError, "No policy id in the request and no default policy set" unless policy
        answers = { serial: Lib.to_asn1_integer(@serial_number), time: @gen_time.to_i }
        context = signing_context(key, certificate, policy)
        Lib.wrap(Response, Lib.call(:TS_RESP_create_response, context, request.to_der) { |event| answers[event] })
      end

      internal

      def signing_context(key, certificate, policy)
        context = Lib.call(:TS_RESP_CTX_new)
        Lib.try(:TS_RESP_CTX_set_signer_cert, context, certificate) or
          Lib.fail(TimestampError, "Certificate does not contain the timestamping extension")
        Lib.call(:TS_RESP_CTX_set_signer_key, context, Lib.to_private_key(key))
        others = Array === @additional_certs ? @additional_certs : [@additional_certs].compact
        Lib.call(:TS_RESP_CTX_set_certs, context, others)
        Lib.call(:TS_RESP_CTX_set_def_policy, context, Lib.to_oid(policy))
        if Array === @allowed_digests
          @allowed_digests.each { |digest| Lib.call(:TS_RESP_CTX_add_md, context, Lib.to_digest(digest)) }
        end
        Lib.call(:TS_RESP_CTX_set_serial_cb, context)
        Lib.call(:TS_RESP_CTX_set_time_cb, context)
        context
      end
    end
  end
end
