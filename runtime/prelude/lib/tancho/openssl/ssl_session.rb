module OpenSSL
  module SSL
    class Session
      class SessionError < OpenSSLError
      end

      def initialize(source)
        raise SessionError, "SSL Session already initialized" if @__handle
        @__handle = if SSLSocket === source
          Lib.try(:SSL_get1_session, source) or raise SessionError, "no session available"
        else
          Lib.decode(source, :d2i_SSL_SESSION, :PEM_read_bio_SSL_SESSION) or Lib.fail(ArgumentError, "unknown type")
        end
      end

      def initialize_copy(other)
        @__handle = Lib.call(:d2i_SSL_SESSION, other.to_der)
        self
      end

      def ==(other)
        Lib.call(:SSL_SESSION_get_protocol_version, self) == Lib.call(:SSL_SESSION_get_protocol_version, other) &&
          id.bytesize == other.id.bytesize && Lib.same_in_constant_time?(id, other.id)
      end

      def id = Lib.session_id(self)
      def time = (seconds = Lib.call(:SSL_SESSION_get_time, self)) == 0 ? nil : Time.at(seconds)
      def timeout = Lib.call(:SSL_SESSION_get_timeout, self)

      def time=(time)
        Lib.call(:SSL_SESSION_set_time, self, Time === time ? time.to_i : time)
      end

      def timeout=(seconds)
        Lib.call(:SSL_SESSION_set_timeout, self, seconds)
      end

      def to_der = Lib.call(:i2d_SSL_SESSION, self)
      def to_pem = Lib.call(:PEM_write_bio_SSL_SESSION, self)
      def to_text = Lib.call(:SSL_SESSION_print, self)
    end
  end
end
