# Errors, and the conversions that all of the classes share.

module Primitive::Crypto
  LONGEST_PASSWORD = 1024
  # From the year 0 to 9999, which is what ASN.1 can write.
  TIMES = [-62_167_219_200, 253_402_300_799].freeze

  def self.debug? = !!@__debug

  def self.debug=(on)
    @__debug = on
  end

  # An exception that tells what the last C function reported.
  def self.error(klass, message, errors = last_errors)
    _, _, _, reason, detail = errors.last
    message = [message, "#{reason || "(null)"}#{" (#{detail})" if detail}"].compact.join(": ") unless errors.empty?
    lines = errors.map { |code, *names, data| "error:#{"%08X" % code}:#{names.join(":")}#{" (#{data})" if data}" }
    lines.each { |line| Primitive::Warnings.warn("error on stack: #{line}") } if debug?
    klass.new(message).tap { |exception| exception.instance_variable_set(:@errors, lines) }
  end

  def self.error_named(path, message)
    errors = last_errors
    error(Object.const_get(path), message, errors)
  end

  def self.fail(klass, message) = raise(error(klass, message))

  def self.wrap(klass, handle)
    handle && klass.allocate.tap { |object| Primitive.set_hidden(object, :"%handle", handle) }
  end

  def self.wrap_each(klass, handles) = handles&.map { |handle| wrap(klass, handle) }

  def self.define_constants(scope, prefix, numbers)
    numbers.each_pair { |name, number| scope.const_set("#{prefix}#{name}", number) }
  end

  def self.check_kind(object, klass)
    return object if klass === object
    raise TypeError, "wrong argument (#{Primitive.class_of(object)})! (Expected kind of #{klass})"
  end

  def self.check_array(object)
    Array === object ? object : raise(TypeError, "wrong argument type #{Primitive.type_name(object)} (expected Array)")
  end

  def self.to_der(object) = Primitive.to_str(Primitive.responds_to?(object, :to_der) ? dispatch(object).to_der : object)

  # The bytes of a String, an IO, or anything that has `to_der`.
  def self.to_input(object) = IO === object ? object.read : to_der(object)

  def self.decode(input, from_der, from_pem)
    input = to_input(input)
    try(from_der, input) || try(from_pem, call(:BIO_reading, input))
  end

  def self.check_password(password)
    return if password.nil?
    return password if (password = Primitive.to_str(password)).bytesize <= LONGEST_PASSWORD
    raise OpenSSL::OpenSSLError, "password must not be longer than #{LONGEST_PASSWORD} bytes"
  end

  # Answers OpenSSL's requests for a password with the one given, or from the program's block, or at the terminal.
  def self.password_source(password, block)
    password = check_password(password)
    proc { |_, is_writing| password || (block ? ask_for_password(block, is_writing) : true) }
  end

  def self.ask_for_password(block, is_writing)
    while (password = block.call(is_writing))
      return password if (password = Primitive.to_str(password)).bytesize <= LONGEST_PASSWORD
      Primitive::Warnings.warn("password must not be longer than #{LONGEST_PASSWORD} bytes") if $VERBOSE
    end
  rescue StandardError
    nil
  end

  # For a function that first tells how much room its output needs.
  def self.call_with_room(function, object, *input)
    call(function, object, call(function, object, nil, *input), *input)
  end

  def self.object_names(type)
    names = []
    call(:OBJ_NAME_do_all_sorted, type) { |_, name| names << name }
    names
  end

  # An algorithm with its name. Fetching one from its provider is slow, so they are remembered.
  def self.algorithm(name, by_name, name_of, fetch)
    known = (@__algorithms ||= {})[fetch] ||= {}
    known.fetch(name) do
      listed = try(by_name, name) || (nid = call(:OBJ_txt2nid, name)) != 0 && try(by_name, call(:OBJ_nid2sn, nid))
      usual_name = call(name_of, listed) if listed
      found = try(fetch, usual_name || name) || listed or return
      known[name] = [found, (usual_name || call(name_of, found)).freeze].freeze
    end
  end

  def self.forget_algorithms = @__algorithms = nil

  def self.named_digest(digest)
    return digest.algorithm if OpenSSL::Digest === digest
    algorithm(Primitive.to_str(digest), :EVP_get_digestbyname, :EVP_MD_get0_name, :EVP_MD_fetch) or
      fail(OpenSSL::Digest::DigestError, "unsupported digest algorithm: #{digest}")
  end

  def self.named_cipher(cipher)
    return cipher.algorithm if OpenSSL::Cipher === cipher
    algorithm(Primitive.to_str(cipher), :EVP_get_cipherbyname, :EVP_CIPHER_get0_name, :EVP_CIPHER_fetch) or
      fail(OpenSSL::Cipher::CipherError, "unsupported cipher algorithm: #{cipher}")
  end

  def self.to_digest(digest) = named_digest(digest)[0]

  def self.to_digest_or_nil(digest) = digest.nil? ? nil : to_digest(digest)

  def self.to_cipher(cipher) = named_cipher(cipher)[0]

  def self.to_oid(name) = try(:OBJ_txt2obj, name) || fail(OpenSSL::ASN1::ASN1Error, "invalid OBJECT ID #{name}")

  def self.dotted_oid(oid)
    size, text = call(:OBJ_obj2txt, call(:OBJ_obj2txt, nil, oid).clamp(0..) + 1, oid)
    size > 0 ? text.byteslice(0, size).force_encoding(Encoding::US_ASCII) : fail(OpenSSL::OpenSSLError, "OBJ_obj2txt")
  end

  def self.oid_name(oid, naming = :OBJ_nid2sn)
    (nid = call(:OBJ_obj2nid, oid)) == 0 ? dotted_oid(oid) : call(naming, nid)
  end

  def self.to_asn1_integer(number)
    raise TypeError, "nil given" if number.nil?
    call(:BN_to_ASN1_INTEGER, to_big(number))
  end

  def self.from_asn1_integer(integer) = wrap(OpenSSL::BN, call(:ASN1_INTEGER_to_BN, integer))

  def self.to_asn1_time(time, form = :ASN1_TIME_set)
    seconds = Integer(time)
    seconds.between?(*TIMES) ? call(form, seconds) : raise(OpenSSL::ASN1::ASN1Error, "year out of range")
  end

  def self.from_asn1_time(time)
    return unless time
    Time.utc(*octets(call(:ASN1_TIME_to_generalizedtime, time)).unpack("a4a2a2a2a2a2").map { |part| part.to_i })
  end
end
