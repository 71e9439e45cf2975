module OpenSSL
  module X509
    class CRLError < OpenSSLError
    end

    class CRL
      def initialize(input = (is_blank = true))
        @__handle = is_blank ? Lib.call(:X509_CRL_new) : Lib.decode(input, :d2i_X509_CRL, :PEM_read_bio_X509_CRL)
        Lib.fail(CRLError, "PEM_read_bio_X509_CRL") unless @__handle
      end

      def initialize_copy(other)
        @__handle = Lib.call(:X509_CRL_dup, other)
        self
      end

      def to_der = Lib.call(:i2d_X509_CRL, self)
      def to_pem = Lib.call(:PEM_write_bio_X509_CRL, self)
      alias to_s to_pem
      def to_text = Lib.call(:X509_CRL_print, self)

      def version = Lib.call(:X509_CRL_get_version, self)
      def signature_algorithm = Lib.oid_name(Lib.call(:X509_CRL_get0_signature, self), :OBJ_nid2ln)
      def issuer = Lib.wrap(Name, Lib.call(:X509_CRL_get_issuer, self))
      def last_update = Lib.from_asn1_time(Lib.try(:X509_CRL_get0_lastUpdate, self))
      def next_update = Lib.from_asn1_time(Lib.try(:X509_CRL_get0_nextUpdate, self))
      def revoked = Lib.wrap_each(Revoked, Lib.try(:X509_CRL_get_REVOKED, self) || [])
      def extensions = Lib.extensions(self, :X509_CRL_get0_extensions)

      def version=(version)
        Lib.call(:X509_CRL_set_version, self, Lib.to_version(version, CRLError))
      end

      def issuer=(name)
        Lib.call(:X509_CRL_set_issuer_name, self, name)
      end

      def last_update=(time)
        Lib.call(:X509_CRL_set1_lastUpdate, self, Lib.to_asn1_time(time))
      end

      def next_update=(time)
        Lib.call(:X509_CRL_set1_nextUpdate, self, Lib.to_asn1_time(time))
      end

      def revoked=(entries)
        entries = Lib.check_array(entries).map { |entry| Lib.check_kind(entry, Revoked) }
        Lib.call(:X509_CRL_clear_revoked, self)
        entries.each { |entry| Lib.call(:X509_CRL_add0_revoked, self, entry) }
        Lib.call(:X509_CRL_sort, self)
      end

      def add_revoked(entry)
        Lib.call(:X509_CRL_add0_revoked, self, entry)
        Lib.call(:X509_CRL_sort, self) && entry
      end

      def extensions=(extensions)
        Lib.replace_parts(self, :X509_CRL_delete_ext, extensions, Extension) { |extension| add_extension(extension) }
      end

      def add_extension(extension) = Lib.call(:X509_CRL_add_ext, self, extension) && extension

      def sign(key, digest)
        Lib.call(:X509_CRL_sign, self, Lib.to_private_key(key), Lib.to_digest_or_nil(digest)) && self
      end

      def verify(key) = Lib.call(:X509_CRL_verify, self, Lib.to_public_key(key))
    end

    class RevokedError < OpenSSLError
    end

    class Revoked
      def initialize(*)
        @__handle = Lib.call(:X509_REVOKED_new)
      end

      def initialize_copy(other)
        @__handle = Lib.call(:X509_REVOKED_dup, other)
        self
      end

      def to_der = Lib.call(:i2d_X509_REVOKED, self)
      def serial = Lib.from_asn1_integer(Lib.call(:X509_REVOKED_get0_serialNumber, self))
      def time = Lib.from_asn1_time(Lib.try(:X509_REVOKED_get0_revocationDate, self))
      def extensions = Lib.extensions(self, :X509_REVOKED_get0_extensions)

      def serial=(number)
        Lib.call(:X509_REVOKED_set_serialNumber, self, Lib.to_asn1_integer(number))
      end

      def time=(time)
        Lib.call(:X509_REVOKED_set_revocationDate, self, Lib.to_asn1_time(time))
      end

      def extensions=(extensions)
        Lib.replace_parts(self, :X509_REVOKED_delete_ext, extensions, Extension) do |extension|
          add_extension(extension)
        end
      end

      def add_extension(extension) = Lib.call(:X509_REVOKED_add_ext, self, extension) && extension
    end
  end
end
