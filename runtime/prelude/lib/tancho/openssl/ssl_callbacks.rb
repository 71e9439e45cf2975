# What a connection answers when OpenSSL calls back, by asking the program's callbacks in its context.

module OpenSSL
  module SSL
    class SSLSocket
      internal

      def answer(event, *details)
        case event
        when :verify then judge_certificate(details[0], Lib.wrap(X509::StoreContext, details[1]))
        when :server_name then choose_context
        when :client_certificate then client_certificate
        when :dh_parameters then dh_parameters(*details)
        when :alpn then choose_protocol(@context.alpn_select_cb, details[0])
        when :npn then choose_protocol(@context.npn_select_cb, details[0])
        when :npn_offer then @context.npn_offer
        when :handshake then notify(@context.renegotiation_cb, self)
        when :key_log then notify(@context.keylog_cb, self, details[0])
        when :find_session then find_session(details[0])
        when :new_session then notify(dispatch(self).session_new_cb, [self, Lib.wrap(Session, details[0])])
        when :remove_session then @__first_context.session_removed(details[0])
        end
      end

      def notify(callback, *arguments) = callback && dispatch(callback).call(*arguments)

      def judge_certificate(is_good, chain)
        is_servers = !Lib.call(:SSL_is_server, self) && chain.error_depth == 0
        if is_good && is_servers && @context.verify_hostname && !names_host?(chain.current_cert)
          is_good, chain.error = false, X509::V_ERR_HOSTNAME_MISMATCH
        end
        chain.consult(@context.verify_callback, is_good)
      end

      def names_host?(certificate)
        return true.equal?(dispatch(SSL).verify_certificate_identity(certificate, @hostname)) if @hostname
        Primitive::Warnings.warn("verify_hostname requires hostname to be set") if $VERBOSE
        true
      end

      def choose_context
        name = Lib.try(:SSL_get_servername, self) or return
        return if (chosen = notify(@context.server_name_callback, [self, name])).nil?
        unless SSLContext === chosen
          raise ArgumentError, "servername_cb must return an OpenSSL::SSL::SSLContext object or nil"
        end
        chosen.setup
        Lib.call(:SSL_set_SSL_CTX, self, chosen)
        @context = chosen
      end

      # A callback that fails leaves the client without a certificate.
      def client_certificate
        certificate, key = Lib.check_array(notify(@context.client_cert_cb, self))
        [Lib.check_kind(certificate, X509::Certificate), Lib.to_private_key(key)]
      rescue StandardError
        nil
      end

      def dh_parameters(is_export, bits)
        key = notify(@context.tmp_dh_callback, self, is_export, bits)
        @__dh_parameters = key && Lib.try(:EVP_PKEY_get1_DH, key)
      end

      def find_session(id)
        session = notify(dispatch(self).session_get_cb, [self, id])
        session if Session === session
      end

      def choose_protocol(callback, list)
        offered = []
        offered << list.slice!(0, 1 + list.getbyte(0)).byteslice(1..) until list.empty?
        chosen = Primitive.to_str(notify(callback, offered))
        chosen.bytesize.between?(1, 255) ? chosen : raise(SSLError, "Selected protocol name must have length 1..255")
      end
    end
  end
end
