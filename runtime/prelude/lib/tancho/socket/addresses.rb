# Packed socket addresses: making them, taking them apart and describing them.

module Primitive::Sockets
  LONGEST_UNIX_PATH = 108
  NUMERIC_NAMES = Socket::NI_NUMERICHOST | Socket::NI_NUMERICSERV

  def self.to_address(address) = Addrinfo === address ? address.to_sockaddr : Primitive.to_str(address)

  def self.family_of(address) = address.unpack1("S") || Socket::AF_UNSPEC

  def self.port_of(address) = address.unpack1("@2n")

  def self.ip_of(address)
    return address.unpack("@4C4").join(".").b if address.bytesize == 16 && family_of(address) == Socket::AF_INET
    names_of(address, NUMERIC_NAMES)[0]
  end

  def self.ipv4_address(bytes) = [Socket::AF_INET, bytes].pack("Sx2a4x8")

  def self.ipv6_address(bytes, scope = 0) = [Socket::AF_INET6, bytes, scope].pack("Sx6a16L")

  # An empty path asks the kernel for a name, and one that starts with NUL is exactly as long as it is given.
  def self.unix_address(path)
    if path.bytesize > LONGEST_UNIX_PATH
      raise ArgumentError, "too long unix socket path (#{path.bytesize} bytes given but #{LONGEST_UNIX_PATH} bytes max)"
    end
    [Socket::AF_UNIX, path].pack(path.empty? || path.getbyte(0) == 0 ? "Sa*" : "Sa#{LONGEST_UNIX_PATH}")
  end

  def self.path_of(address)
    size = address.bytesize
    size -= 1 while size > 2 && address.getbyte(size - 1) == 0
    address.byteslice(2, size - 2)&.b || "".b
  end

  # What `IPSocket#addr` gives.
  def self.ip_row(address, looks_up_name)
    family, ip = family_of(address), ip_of(address)
    named = getnameinfo(address, Socket::NI_NUMERICSERV) if looks_up_name
    family_name = family == Socket::AF_INET ? +"AF_INET" : full_name(family, "AF_") || "unknown:#{family}"
    [family_name.force_encoding(Encoding::US_ASCII), port_of(address), Array === named ? named[0] : ip.dup, ip]
  end

  def self.unix_row(address) = ["AF_UNIX".b, path_of(address)]

  def self.looks_up_name?(choice, default)
    case choice
    when nil then default
    when true, :hostname then true
    when false, :numeric then false
    when Symbol then raise ArgumentError, "invalid reverse_lookup flag: :#{choice}"
    else raise TypeError, "wrong argument type #{Primitive.type_name(choice)} (expected Symbol)"
    end
  end

  def self.describe(address)
    return +"empty-sockaddr" if address.empty?
    return +"too-short-sockaddr" if address.bytesize < 2
    case (family = family_of(address))
    when Socket::AF_UNSPEC then +"UNSPEC"
    when Socket::AF_INET then describe_ipv4(address)
    when Socket::AF_INET6 then describe_ipv6(address)
    when Socket::AF_UNIX then describe_unix(address)
    when Socket::AF_PACKET then describe_link(address)
    else (name = full_name(family, "AF_")) ? "#{name} address format unknown" : "unknown address family #{family}"
    end
  end

  def self.describe_ipv4(address)
    text = (4..7).map { |index| address.getbyte(index) || "?" }.join(".")
    port = address.bytesize > 4 ? port_of(address) : "?"
    text << ":#{port}" unless port == 0
    address.bytesize == 16 ? text : "#{text} (#{address.bytesize} bytes for 16 bytes sockaddr_in)"
  end

  def self.describe_ipv6(address)
    excess = address.bytesize - 28
    return "too-short-AF_INET6-sockaddr #{address.bytesize} bytes" if excess < 0
    text = port_of(address) == 0 ? ip_of(address) : "[#{ip_of(address)}]:#{port_of(address)}"
    excess == 0 ? text : "#{text}(sockaddr #{excess} bytes too long)"
  end

  def self.describe_unix(address)
    path = path_of(address)
    return +"empty-path-AF_UNIX-sockaddr" if path.empty?
    return "UNIX:#{hexadecimal(path)}" unless path.each_byte.all? { |byte| byte.between?(0x21, 0x7e) }
    path.start_with?("/") ? path : "UNIX #{path}"
  end

  def self.describe_link(address)
    protocol, index, hardware, packet, size = address.unpack("@2niSCC")
    return +"PACKET[]" unless size
    packet = %w[HOST BROADCAST MULTICAST OTHERHOST OUTGOING LOOPBACK][packet] || "pkttype=#{packet}"
    link = " hwaddr=#{hexadecimal(address.byteslice(12, size))}" if size > 0
    "PACKET[protocol=#{protocol} #{interface_name(index) || index} hatype=#{hardware} #{packet}#{link}]"
  end

  def self.hexadecimal(bytes) = bytes.bytes.map { |byte| "%02x" % byte }.join(":")
end
