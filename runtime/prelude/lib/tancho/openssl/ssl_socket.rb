module OpenSSL
  module SSL
    class SSLSocket
      undef_method :initialize_copy

      def initialize(io, context = (no_context = true), sync_close: (no_sync_close = true))
        raise SSLError, "SSL already initialized" if @__handle
        @sync_close = sync_close unless no_sync_close
        @__first_context = @context = no_context ? dispatch(SSLContext).new : Lib.check_kind(context, SSLContext)
        @context.setup
        dispatch(io).nonblock = true if Primitive.responds_to?(io, :nonblock=)
        raise TypeError, "wrong argument type #{Primitive.type_name(io)} (expected File)" unless IO === io
        @__io = @io = io
        @__handle = Lib.call(:SSL_new, @context)
        @__callbacks = proc { |event, *details| answer(event, *details) }
        super()
      end

      def connect = handshake(false, true, true)
      def accept = handshake(true, true, true)
      def connect_nonblock(exception: true) = handshake(false, false, exception)
      def accept_nonblock(exception: true) = handshake(true, false, exception)

      def sysread(length, buffer = nil) = receive(length, buffer, true, true)
      def syswrite(data) = transmit(data, true, true)

      def pending = Lib.call(:SSL_pending, self)
      def ssl_version = Lib.call(:SSL_get_version, self)
      def verify_result = Lib.call(:SSL_get_verify_result, self)
      def session_reused? = Lib.call(:SSL_session_reused, self)
      def cipher = Lib.try(:SSL_get_current_cipher, self)&.then { |cipher| Lib.describe_cipher(cipher) }
      def cert = Lib.wrap(X509::Certificate, Lib.try(:SSL_get_certificate, self))
      def peer_cert = Lib.wrap(X509::Certificate, Lib.try(:SSL_get0_peer_certificate, self))
      def peer_cert_chain = Lib.wrap_each(X509::Certificate, Lib.try(:SSL_get_peer_cert_chain, self))
      def client_ca = Lib.wrap_each(X509::Name, Lib.try(:SSL_get_client_CA_list, self))
      def alpn_protocol = Lib.alpn_protocol(self)
      def npn_protocol = Lib.npn_protocol(self)
      def finished_message = finished(:SSL_get_finished)
      def peer_finished_message = finished(:SSL_get_peer_finished)
      def tmp_key = Lib.wrap_key(Lib.try(:SSL_get_peer_tmp_key, self))
      def sigalg = Lib.try(:SSL_get0_signature_name, self)
      def peer_sigalg = Lib.try(:SSL_get0_peer_signature_name, self)
      def group = cipher && Lib.try(:SSL_group_to_name, self, Lib.call(:SSL_get_negotiated_group, self))

      def state
        brief = Lib.call(:SSL_state_string, self)
        $VERBOSE ? "#{brief}: #{Lib.call(:SSL_state_string_long, self)}" : brief
      end

      def export_keying_material(label, length, context = nil)
        Lib.call(:SSL_export_keying_material, self, length, label, context, context.nil? ? 0 : 1)
      end

      def hostname=(name)
        Lib.call(:SSL_set_tlsext_host_name, self, name)
        @hostname = name
      end

      def session=(session)
        Lib.call(:SSL_set_session, self, session, &@__callbacks)
      end

      private

      def sysread_nonblock(length, buffer = nil, exception: true) = receive(length, buffer, false, exception)
      def syswrite_nonblock(data, exception: true) = transmit(data, false, exception)

      def stop
        Lib.call(:SSL_shutdown, attached, &@__callbacks) if @__fd && !@__io.closed?
        nil
      end

      internal

      FAILED_SYSTEM_CALL = 5
      CLOSED_BY_PEER = 6

      # Raises IOError once the IO is closed: its number may by now be another file's.
      def attached
        fd = Primitive::Streams.fd(@__io)
        Lib.call(:SSL_set_fd, self, @__fd = fd) unless fd == @__fd
        self
      end

      def check_started = @__fd || raise(SSLError, "SSL session is not started yet")

      def handshake(as_server, waits, exception)
        unless @__fd
          Primitive::Streams.check_readable(@__io)
          Primitive::Streams.check_writable(@__io)
        end
        while Symbol === (result = Lib.handshake(attached, as_server, &@__callbacks))
          waits ? await(result) : (return would_block(result, exception))
        end
        result == true ? self : handshake_failed(as_server ? "SSL_accept" : "SSL_connect", *result)
      end

      def receive(length, buffer, waits, exception)
        check_started
        length = Primitive::Sys.to_c_int(length)
        buffer = Primitive.check_frozen(Primitive.to_str(buffer)) unless buffer.nil?
        return buffer ? buffer.clear : "".b if length == 0
        while Symbol === (result = Lib.receive(attached, length, buffer, &@__callbacks))
          waits ? await(result) : (return would_block(result, exception))
        end
        return result if String === result
        code, errno = result
        is_quiet = code == FAILED_SYSTEM_CALL && Lib.last_errors.empty?
        transfer_failed("SSL_read", code, errno) unless code == CLOSED_BY_PEER || is_quiet && errno == 0
        raise EOFError, "end of file reached" if exception
      end

      def transmit(data, waits, exception)
        data = Primitive.to_str(data)
        check_started
        return attached && 0 if data.empty?
        while Symbol === (result = Lib.transmit(attached, data, &@__callbacks))
          return would_block(result, exception) unless waits
          # OpenSSL must be offered the same bytes again, whatever another thread does meanwhile.
          data = data.dup.freeze unless data.frozen?
          await(result)
        end
        Integer === result ? result : transfer_failed("SSL_write", *result)
      end

      def await(direction)
        events = direction == :wait_readable ? IO::READABLE : IO::WRITABLE
        return unless Primitive::Streams.wait(@__io, events, @__io.timeout) == 0
        raise IO::TimeoutError, "Timed out while waiting to become #{direction.name.delete_prefix("wait_")}!"
      end

      def would_block(direction, exception)
        return direction unless exception
        raise Lib.error(SSLErrorWaitReadable, "read would block") if direction == :wait_readable
        raise Lib.error(SSLErrorWaitWritable, "write would block")
      end

      def transfer_failed(call, code, errno)
        Primitive::Errnos.fail_with(errno, call) if code == FAILED_SYSTEM_CALL && errno != 0
        Lib.fail(SSLError, call)
      end

      def handshake_failed(call, code, errno)
        errors = Lib.last_errors
        Primitive::Errnos.fail_with(errno, call) if code == FAILED_SYSTEM_CALL && errno != 0
        if errors.last&.at(3) == "certificate verify failed"
          errors.last[4] = Lib.call(:X509_verify_cert_error_string, verify_result)
        end
        stage = Lib.call(:SSL_state_string_long, self)
        progress = "returned=#{code} errno=#{errno} peeraddr=#{peer_name} state=#{stage}"
        raise Lib.error(SSLError, "#{call}#{" SYSCALL" if code == FAILED_SYSTEM_CALL} #{progress}", errors)
      end

      def peer_name
        Primitive.responds_to?(@__io, :remote_address) ? dispatch(@__io).remote_address.inspect_sockaddr : "(null)"
      rescue SystemCallError
        "(null)"
      end

      def finished(function)
        size, bytes = Lib.call(function, self, 64)
        bytes.byteslice(0, size) if size > 0
      end
    end
  end
end
