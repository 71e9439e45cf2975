module OpenSSL
  module SSL
    class SSLContext
      Lib.define_constants(self, "SESSION_CACHE_", {
        OFF: 0, CLIENT: 1, SERVER: 2, BOTH: 3, NO_AUTO_CLEAR: 0x80, NO_INTERNAL_LOOKUP: 0x100, NO_INTERNAL_STORE: 0x200,
        NO_INTERNAL: 0x300,
      })

      attr_accessor :cert, :key, :extra_chain_cert, :cert_store, :ca_file, :ca_path, :client_ca, :client_cert_cb,
                    :verify_mode, :verify_depth, :verify_callback, :verify_hostname, :timeout, :session_id_context,
                    :session_get_cb, :session_new_cb, :session_remove_cb, :renegotiation_cb, :keylog_cb,
                    :tmp_dh_callback, :alpn_protocols, :alpn_select_cb, :npn_protocols, :npn_select_cb
      alias ssl_timeout timeout
      alias ssl_timeout= timeout=

      undef_method :initialize_copy

      def setup
        return if frozen?
        use_certificates
        use_trust
        use_callbacks
        Lib.call(:SSL_CTX_set_post_handshake_auth, handle)
        Lib.call(:SSL_CTX_set_timeout, handle, @timeout) if @timeout
        Lib.call(:SSL_CTX_set_session_id_context, handle, @session_id_context) if @session_id_context
        Lib.call(:SSL_CTX_set_alpn_protos, handle, protocol_list(@alpn_protocols)) if @alpn_protocols
        @__npn_offer = protocol_list(@npn_protocols) if @npn_protocols
        Kernel.instance_method(:freeze).bind_call(self)
        true
      end
      alias freeze setup

      def options = Lib.call(:SSL_CTX_get_options, handle)

      def options=(options)
        options = Primitive.to_long(options || OP_ALL)
        change(:SSL_CTX_clear_options, self.options)
        change(:SSL_CTX_set_options, options)
      end

      def min_version=(version)
        change(:SSL_CTX_set_min_proto_version, version_number(version))
      end

      def max_version=(version)
        change(:SSL_CTX_set_max_proto_version, version_number(version))
      end

      def security_level = Lib.call(:SSL_CTX_get_security_level, handle)

      def security_level=(level)
        change(:SSL_CTX_set_security_level, level)
      end

      def ciphers = (Lib.try(:SSL_CTX_get_ciphers, handle) || []).map { |cipher| Lib.describe_cipher(cipher) }

      def ciphers=(ciphers)
        change_ciphers(:SSL_CTX_set_cipher_list, ciphers)
      end

      def ciphersuites=(ciphers)
        change_ciphers(:SSL_CTX_set_ciphersuites, ciphers)
      end

      def groups=(list)
        change(:SSL_CTX_set1_groups_list, list)
      end
      alias ecdh_curves= groups=

      def sigalgs=(list)
        change(:SSL_CTX_set1_sigalgs_list, list)
      end

      def client_sigalgs=(list)
        change(:SSL_CTX_set1_client_sigalgs_list, list)
      end

      def tmp_dh=(key)
        type = Lib.call(:EVP_PKEY_get_base_id, key)
        raise SSLError, "invalid pkey type #{Lib.try(:OBJ_nid2sn, type)} (expected DH)" unless PKey::DH === key
        change(:SSL_CTX_set_tmp_dh, Lib.call(:EVP_PKEY_get1_DH, key))
        change(:SSL_CTX_set_dh_auto, 0)
      end

      def enable_fallback_scsv
        Lib.call(:SSL_CTX_set_mode, handle, SEND_FALLBACK_SCSV)
        nil
      end

      def add_certificate(certificate, key, chain = nil)
        Primitive.check_frozen(self)
        public_key = Lib.try(:X509_get_pubkey, certificate) or
          raise ArgumentError, "certificate does not contain public key"
        raise ArgumentError, "public key mismatch" unless Lib.try(:EVP_PKEY_eq, public_key, Lib.to_private_key(key))
        change(:SSL_CTX_use_certificate, certificate)
        change(:SSL_CTX_use_PrivateKey, key)
        change(:SSL_CTX_set1_chain, chain) if chain
        self
      end

      def session_add(session) = on_cache(:SSL_CTX_add_session, session)
      def session_remove(session) = on_cache(:SSL_CTX_remove_session, session)
      def session_cache_mode = Lib.call(:SSL_CTX_get_session_cache_mode, handle)
      def session_cache_size = Lib.call(:SSL_CTX_sess_get_cache_size, handle)

      def session_cache_stats
        STATISTICS.transform_values { |command| Lib.call(:SSL_CTX_sess_statistic, handle, command) }
      end

      def session_cache_mode=(mode)
        Lib.call(:SSL_CTX_set_session_cache_mode, handle, mode)
      end

      def session_cache_size=(size)
        Lib.call(:SSL_CTX_sess_set_cache_size, handle, size)
      end

      def flush_sessions(time = nil)
        raise ArgumentError, "arg must be Time or nil" unless time.nil? || Time === time
        on_cache(:SSL_CTX_flush_sessions, (time || Time.now).to_i) && self
      end

      internal

      # Partial writes, from a buffer that may move, and no buffers while idle.
      USUAL_MODE = 0x1 | 0x2 | 0x10
      SEND_FALLBACK_SCSV = 0x80
      VERSIONS = %w[SSL2 SSL3 TLS1 TLS1_1 TLS1_2 TLS1_3].to_h { |name| [name, SSL.const_get("#{name}_VERSION")] }.freeze
      STATISTICS = {
        cache_num: 20, connect: 21, connect_good: 22, connect_renegotiate: 23, accept: 24, accept_good: 25,
        accept_renegotiate: 26, cache_hits: 27, cb_hits: 28, cache_misses: 29, cache_full: 31, timeouts: 30,
      }.freeze

      # `initialize` belongs to the library's Ruby half.
      def handle
        @__handle ||= Lib.call(:SSL_CTX_new).tap do |context|
          Lib.call(:SSL_CTX_set_mode, context, USUAL_MODE)
          Lib.call(:SSL_CTX_set_dh_auto, context, 1)
        end
      end

      def npn_offer = @__npn_offer

      def server_name_callback = @servername_cb

      def change(function, *arguments) = Lib.call(function, Primitive.check_frozen(self).handle, *arguments)

      def change_ciphers(function, ciphers)
        return Primitive.check_frozen(self) if ciphers.nil?
        ciphers = ciphers.map { |cipher| String(Array === cipher ? cipher[0] : cipher) }.join(":") if Array === ciphers
        change(function, ciphers)
      end

      def version_number(version)
        return version || 0 if version.nil? || Integer === version
        name = Symbol === version ? version.name : Primitive.to_str(version)
        VERSIONS[name] or raise ArgumentError, "unrecognized version #{name.inspect}"
      end

      def protocol_list(protocols)
        list = "".b
        dispatch(protocols).each do |name|
          name = Primitive.to_str(name)
          raise SSLError, "Advertised protocol must have length 1..255" unless name.bytesize.between?(1, 255)
          list.append_as_bytes(name.bytesize, name)
        end
        list
      end

      def use_certificates
        if @extra_chain_cert
          dispatch(@extra_chain_cert).each { |certificate| change(:SSL_CTX_add_extra_chain_cert, certificate) }
        end
        Lib.to_private_key(@key) if @key
        return unless @cert && @key
        change(:SSL_CTX_use_certificate, @cert)
        change(:SSL_CTX_use_PrivateKey, @key)
        change(:SSL_CTX_check_private_key)
      end

      def use_trust
        change(:SSL_CTX_set1_cert_store, Lib.to_store(@cert_store)) if @cert_store
        (Array === @client_ca ? @client_ca : [@client_ca].compact).each do |authority|
          change(:SSL_CTX_add_client_CA, authority)
        end
        change(:SSL_CTX_load_verify_file, @ca_file) if @ca_file
        change(:SSL_CTX_load_verify_dir, @ca_path) if @ca_path
        change(:SSL_CTX_set_verify, @verify_mode || VERIFY_NONE)
        change(:SSL_CTX_set_verify_depth, @verify_depth) if @verify_depth
      end

      def use_callbacks
        change(:SSL_CTX_set_dh_auto, 0) if @tmp_dh_callback
        {
          SSL_CTX_set_tmp_dh_callback: @tmp_dh_callback, SSL_CTX_set_client_cert_cb: @client_cert_cb,
          SSL_CTX_set_info_callback: @renegotiation_cb, SSL_CTX_set_keylog_callback: @keylog_cb,
          SSL_CTX_set_tlsext_servername_callback: @servername_cb, SSL_CTX_set_alpn_select_cb: @alpn_select_cb,
          SSL_CTX_set_next_proto_select_cb: @npn_select_cb, SSL_CTX_set_next_protos_advertised_cb: @npn_protocols,
          SSL_CTX_sess_set_get_cb: @session_get_cb, SSL_CTX_sess_set_new_cb: @session_new_cb,
          SSL_CTX_sess_set_remove_cb: @session_remove_cb,
        }.each_pair { |function, wanted| change(function) if wanted }
      end

      def on_cache(function, argument) = Lib.call(function, handle, argument) { |_, session| session_removed(session) }

      # Nothing waits for the answer, so the callback's errors are ignored.
      def session_removed(session)
        dispatch(@session_remove_cb).call([self, Lib.wrap(Session, session)])
      rescue StandardError
        nil
      end
    end
  end
end

module Primitive::Crypto
  def self.describe_cipher(cipher)
    [call(:SSL_CIPHER_get_name, cipher), call(:SSL_CIPHER_get_version, cipher), *call(:SSL_CIPHER_get_bits, cipher)]
  end
end
