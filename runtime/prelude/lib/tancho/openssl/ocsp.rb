module OpenSSL
  module OCSP
    class OCSPError < OpenSSLError
    end

    Lib.define_constants(self, "", {
      NOCERTS: 1, NOINTERN: 2, NOSIGS: 4, NOCHAIN: 8, NOVERIFY: 0x10,
      NOEXPLICIT: 0x20, NOCASIGN: 0x40, NODELEGATED: 0x80,
      NOCHECKS: 0x100, TRUSTOTHER: 0x200, RESPID_KEY: 0x400, NOTIME: 0x800, V_RESPID_NAME: 0, V_RESPID_KEY: 1,
    })
    Lib.define_constants(self, "V_CERTSTATUS_", { GOOD: 0, REVOKED: 1, UNKNOWN: 2 })
    Lib.define_constants(self, "RESPONSE_STATUS_", {
      SUCCESSFUL: 0, MALFORMEDREQUEST: 1, INTERNALERROR: 2, TRYLATER: 3, SIGREQUIRED: 5, UNAUTHORIZED: 6,
    })
    Lib.define_constants(self, "REVOKED_STATUS_", {
      NOSTATUS: -1, UNSPECIFIED: 0, KEYCOMPROMISE: 1, CACOMPROMISE: 2, AFFILIATIONCHANGED: 3, SUPERSEDED: 4,
      CESSATIONOFOPERATION: 5, CERTIFICATEHOLD: 6, REMOVEFROMCRL: 8,
    })

    class CertificateId
      def initialize(subject, issuer = (is_encoded = true), digest = nil)
        return @__handle = Lib.call(:d2i_OCSP_CERTID, Lib.to_der(subject)) if is_encoded
        @__handle = Lib.call(:OCSP_cert_to_id, Lib.to_digest_or_nil(digest), subject, issuer)
      end

      def to_der = Lib.call(:i2d_OCSP_CERTID, self)
      def cmp(other) = Lib.call(:OCSP_id_cmp, self, other) == 0
      def cmp_issuer(other) = Lib.call(:OCSP_id_issuer_cmp, self, other) == 0
      def issuer_name_hash = Lib.call(:OCSP_id_get0_info, self)[0].unpack1("H*")
      def hash_algorithm = Lib.oid_name(Lib.call(:OCSP_id_get0_info, self)[1], :OBJ_nid2ln)
      def issuer_key_hash = Lib.call(:OCSP_id_get0_info, self)[2].unpack1("H*")
      def serial = Lib.from_asn1_integer(Lib.call(:OCSP_id_get0_info, self)[3])
    end

    class Request
      def initialize(der = nil)
        @__handle = der ? Lib.call(:d2i_OCSP_REQUEST, Lib.to_der(der)) : Lib.call(:OCSP_REQUEST_new)
      end

      def initialize_copy(other) = initialize(other.to_der)

      def to_der = Lib.call(:i2d_OCSP_REQUEST, self)
      def add_nonce(nonce = nil) = Lib.call(:OCSP_request_add1_nonce, self, nonce) && self
      def check_nonce(response) = Lib.call(:OCSP_check_nonce, self, response)
      def add_certid(id) = Lib.call(:OCSP_request_add0_id, self, id) && self
      def signed? = Lib.call(:OCSP_request_is_signed, self)

      def certid
        ids = Array.new(Lib.call(:OCSP_request_onereq_count, self).clamp(0..)) do |index|
          Lib.call(:OCSP_onereq_get0_id, Lib.call(:OCSP_request_onereq_get0, self, index))
        end
        Lib.wrap_each(CertificateId, ids) unless ids.empty?
      end

      def sign(certificate, key, others = nil, flags = nil, digest = nil)
        Lib.ocsp_sign(:OCSP_request_sign, self, certificate, key, others, flags, digest)
      end

      def verify(certificates, store, flags = nil)
        Lib.ocsp_verify(:OCSP_request_verify, self, certificates, store, flags)
      end
    end

    class Response
      def self.create(status, basic) = Lib.wrap(self, Lib.call(:OCSP_response_create, status, basic))

      def initialize(der = nil)
        @__handle = der ? Lib.call(:d2i_OCSP_RESPONSE, Lib.to_der(der)) : Lib.call(:OCSP_RESPONSE_new)
      end

      def to_der = Lib.call(:i2d_OCSP_RESPONSE, self)
      def status = Lib.call(:OCSP_response_status, self)
      def status_string = Lib.call(:OCSP_response_status_str, status)
      def basic = Lib.wrap(BasicResponse, Lib.try(:OCSP_response_get1_basic, self))
    end

    class BasicResponse
      def initialize(der = nil)
        @__handle = der ? Lib.call(:d2i_OCSP_BASICRESP, Lib.to_der(der)) : Lib.call(:OCSP_BASICRESP_new)
      end

      def initialize_copy(other) = initialize(other.to_der)

      def to_der = Lib.call(:i2d_OCSP_BASICRESP, self)
      def add_nonce(nonce = nil) = Lib.call(:OCSP_basic_add1_nonce, self, nonce) && self
      def copy_nonce(request) = Lib.call(:OCSP_copy_nonce, self, request)

      def add_status(id, status, reason, revoked_at, this_update, next_update, extensions)
        extensions = Primitive.to_ary(extensions || []).map { |extension| Lib.check_kind(extension, X509::Extension) }
        revocation = status == V_CERTSTATUS_REVOKED ? [reason, moment(revoked_at)] : [0, nil]
        updates = [moment(this_update), next_update && moment(next_update)]
        added = Lib.call(:OCSP_basic_add1_status, self, id, status, *revocation, *updates)
        extensions.each { |extension| Lib.call(:OCSP_SINGLERESP_add_ext, added, extension) }
        self
      end

      def responses = Array.new(Lib.call(:OCSP_resp_count, self).clamp(0..)) { |index| response_at(index) }
      def status = responses.map { |response| [response.certid, *response.state, response.extensions] }
      def find_response(id) = (index = Lib.call(:OCSP_resp_find, self, id)) < 0 ? nil : response_at(index)

      def sign(certificate, key, others = nil, flags = nil, digest = nil)
        Lib.ocsp_sign(:OCSP_basic_sign, self, certificate, key, others, flags, digest)
      end

      def verify(certificates, store, flags = nil)
        Lib.ocsp_verify(:OCSP_basic_verify, self, certificates, store, flags)
      end

      internal

      def response_at(index) = Lib.wrap(SingleResponse, Lib.call(:OCSP_resp_get0, self, index))

      # An Integer counts seconds from now.
      def moment(time) = Lib.to_asn1_time(Integer === time ? Time.now + time : time)
    end

    class SingleResponse
      def initialize(der)
        @__handle = Lib.call(:d2i_OCSP_SINGLERESP, Lib.to_der(der))
      end

      def to_der = Lib.call(:i2d_OCSP_SINGLERESP, self)
      def certid = Lib.wrap(CertificateId, Lib.call(:OCSP_SINGLERESP_get0_id, self))
      def cert_status = state[0]
      def revocation_reason = revoked_state[1]
      def revocation_time = revoked_state[2]
      def this_update = state[3]
      def next_update = state[4]

      def extensions
        Array.new(Lib.call(:OCSP_SINGLERESP_get_ext_count, self).clamp(0..)) do |index|
          Lib.wrap(X509::Extension, Lib.call(:OCSP_SINGLERESP_get_ext, self, index))
        end
      end

      def check_validity(leeway = nil, greatest_age = nil)
        updates = Lib.call(:OCSP_single_get0_status, self).last(2)
        Lib.call(:OCSP_check_validity, *updates, leeway || 0, greatest_age || -1)
      end

      internal

      # The status, the reason for a revocation, and three times.
      def state
        status, reason, *times = Lib.call(:OCSP_single_get0_status, self)
        reason = REVOKED_STATUS_NOSTATUS unless status == V_CERTSTATUS_REVOKED
        [status, reason, *times.map { |time| Lib.from_asn1_time(time) }]
      end

      def revoked_state = cert_status == V_CERTSTATUS_REVOKED ? state : raise(OCSPError, "certificate is not revoked")
    end
  end
end

module Primitive::Crypto
  def self.ocsp_sign(function, message, certificate, key, others, flags, digest)
    flags = Primitive.to_long(flags || 0) | (others ? 0 : OpenSSL::OCSP::NOCERTS)
    call(function, message, certificate, to_private_key(key), to_digest_or_nil(digest), others, flags) && message
  end

  def self.ocsp_verify(function, message, certificates, store, flags)
    !!try(function, message, certificates, to_store(store), flags || 0, &store.judge)
  end
end
