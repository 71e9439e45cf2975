class Addrinfo
  def self.getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil, timeout: nil)
    hints = Primitive::Sockets.hints(family, type, protocol, flags)
    answers = Primitive::Sockets.resolve(host, service, **hints, timeout:)
    answers.map { |answer| Addrinfo.allocate.assign(*answer).remember_query(host, service, answers[0][0]) }
  end

  def self.ip(host)
    address, family = Primitive::Sockets.resolve(host, nil)[0]
    Addrinfo.allocate.assign(address, family, 0, 0).remember_query(host, nil, address)
  end

  def self.tcp(host, service) = getaddrinfo(host, service, nil, Socket::SOCK_STREAM, Socket::IPPROTO_TCP)[0]

  def self.udp(host, service) = getaddrinfo(host, service, nil, Socket::SOCK_DGRAM, Socket::IPPROTO_UDP)[0]

  def self.unix(path, type = nil)
    type = Primitive::Sockets.to_socket_type(type || Socket::SOCK_STREAM)
    Addrinfo.allocate.assign(Primitive::Sockets.unix_address(Primitive.to_str(path)), Socket::PF_UNIX, type, 0)
  end

  def initialize(address, family = nil, type = nil, protocol = nil)
    raise TypeError, "already initialized socket address" if @__address
    hints = Primitive::Sockets.hints(family, type, protocol, nil)
    parts = Primitive.try_to_ary(address)
    return assign_parts(*parts.values_at(0..3), hints) if parts
    address = Primitive.to_str(address)
    raise ArgumentError, "sockaddr string too big" if address.bytesize > 2048
    assign(address.b, *hints.values_at(:family, :type, :protocol))
  end

  def afamily = Primitive::Sockets.family_of(packed)
  def pfamily = packed && @__family
  def socktype = packed && @__type
  def protocol = packed && @__protocol
  def canonname = packed && @__canonical_name

  def to_sockaddr = packed.dup
  alias to_s to_sockaddr

  def ip? = Primitive::Sockets.ip_family?(afamily)
  def ipv4? = afamily == Socket::AF_INET
  def ipv6? = afamily == Socket::AF_INET6
  def unix? = afamily == Socket::AF_UNIX

  def ip_address = Primitive::Sockets.ip_of(packed_ip)

  def ip_port
    return Primitive::Sockets.port_of(packed) if packed_ip.bytesize == (ipv4? ? 16 : 28)
    raise SocketError, "unexpected sockaddr size for IPv#{ipv4? ? 4 : 6}"
  end

  def ip_unpack = [ip_address, ip_port]

  def unix_path
    raise SocketError, "need AF_UNIX address" unless unix?
    path = Primitive::Sockets.path_of(packed)
    longest = Primitive::Sockets::LONGEST_UNIX_PATH
    return path if path.bytesize <= longest
    raise SocketError, "too long AF_UNIX path (#{path.bytesize} bytes given but #{longest} bytes max)"
  end

  def getnameinfo(flags = nil)
    flags = Primitive::Sys.to_c_int(flags || 0)
    Primitive::Sockets.names_of(packed, socktype == Socket::SOCK_DGRAM ? flags | Socket::NI_DGRAM : flags)
  end

  def ipv4_private? = ipv4_within?(0x0a, 8) || ipv4_within?(0xac1, 12) || ipv4_within?(0xc0a8, 16)
  def ipv4_loopback? = ipv4_within?(0x7f, 8)
  def ipv4_multicast? = ipv4_within?(0xe, 4)

  def ipv6_unspecified? = ipv6_within?(0, 128)
  def ipv6_loopback? = ipv6_within?(1, 128)
  def ipv6_multicast? = ipv6_within?(0xff, 8)
  def ipv6_linklocal? = ipv6_within?(0xfe80 >> 6, 10)
  def ipv6_sitelocal? = ipv6_within?(0xfec0 >> 6, 10)
  def ipv6_unique_local? = ipv6_within?(0xfc >> 1, 7)
  def ipv6_v4mapped? = ipv6_within?(0xffff, 96)
  def ipv6_v4compat? = ipv6_within?(0, 96) && !ipv6_within?(0, 127)
  def ipv6_mc_nodelocal? = multicast_scope == 1
  def ipv6_mc_linklocal? = multicast_scope == 2
  def ipv6_mc_sitelocal? = multicast_scope == 5
  def ipv6_mc_orglocal? = multicast_scope == 8
  def ipv6_mc_global? = multicast_scope == 14

  def ipv6_to_ipv4
    return unless ipv6_v4mapped? || ipv6_v4compat?
    address = Primitive::Sockets.ipv4_address(packed.byteslice(20, 4))
    Addrinfo.allocate.assign(address, Socket::PF_INET, socktype, protocol)
  end

  def inspect_sockaddr = Primitive::Sockets.describe(packed)

  def inspect
    words = [inspect_sockaddr]
    unless pfamily == 0 || pfamily == afamily
      words << (Primitive::Sockets.full_name(pfamily, "PF_") || "PF_???(#{pfamily})")
    end
    words.push(*transport_words, *canonname)
    words << "(#{@__query})" if @__query
    "#<#{Primitive.class_of(self)}: #{words.join(" ")}>"
  end

  def marshal_dump
    raise SocketError, "unknown protocol: #{protocol}" unless protocol == 0 || ip?
    [
      known_name(afamily, "AF_", "address family"),
      unix? ? Primitive::Sockets.path_of(packed) : getnameinfo(Primitive::Sockets::NUMERIC_NAMES),
      known_name(pfamily, "PF_", "protocol family"),
      socktype == 0 ? 0 : known_name(socktype, "SOCK_", "socktype"),
      protocol == 0 ? 0 : known_name(protocol, "IPPROTO_", "IP protocol"),
      canonname, @__query,
    ]
  end

  def marshal_load(parts)
    raise TypeError, "already initialized socket address" if @__address
    address_family, address, family, type, protocol, canonical_name, query = Primitive.to_ary(parts)
    address_family, family = Primitive::Sockets.to_family(address_family), Primitive::Sockets.to_family(family)
    type = Primitive::Sockets.to_socket_type(type)
    protocol = Primitive::Sockets.constant_argument(protocol, "protocol") do |name|
      Primitive::Sockets.number_named(name, "IPPROTO_")
    end
    address = if address_family == Socket::AF_UNIX
      Primitive::Sockets.unix_address(Primitive.to_str(address))
    else
      flags = Socket::AI_NUMERICHOST | Socket::AI_NUMERICSERV
      host, service = Primitive.to_ary(address)
      Primitive::Sockets.resolve_any_type(host, service, family:, type:, protocol:, flags:)[0][0]
    end
    @__query = query && Primitive.to_str(query)
    assign(address, family, type, protocol, canonical_name && Primitive.to_str(canonical_name).dup)
  end

  internal

  def assign(address, family, type, protocol, canonical_name = nil)
    @__address, @__family, @__type, @__protocol = address, family, type, protocol
    @__canonical_name = canonical_name.freeze
    self
  end

  def assign_parts(family_name, port, host, ip, hints)
    family_name = Primitive.to_str(family_name)
    family = Primitive::Sockets.family_named(family_name) or raise SocketError, "unknown address family: #{family_name}"
    if family == Socket::AF_UNIX
      return assign(Primitive::Sockets.unix_address(Primitive.to_str(port)), family, Socket::SOCK_STREAM, 0)
    end
    raise SocketError, "unexpected address family" unless Primitive::Sockets.ip_family?(family)
    port, host, ip = Primitive::Sys.to_c_int(port), host && Primitive.to_str(host), Primitive.to_str(ip)
    hints[:family] = family if hints[:family] == 0
    address = Primitive::Sockets.resolve_any_type(ip, port, **hints, flags: Socket::AI_NUMERICHOST)[0][0]
    assign(address, *hints.values_at(:family, :type, :protocol))
    remember_query(host, port, address) unless host == ip
  end

  # `inspect` shows what was asked for, unless the first answer already says that.
  def remember_query(host, service, first_address)
    host = nil unless String === host && host != Primitive::Sockets.ip_of(first_address)
    is_told = (String === service || Integer === service && service != 0) &&
              service.to_s != Primitive::Sockets.port_of(first_address).to_s
    @__query = "#{host}#{":#{service}" if is_told}".freeze if host || is_told
    self
  end

  def packed = @__address || raise(TypeError, "uninitialized socket address")

  def packed_ip = ip? ? packed : raise(SocketError, "need IPv4 or IPv6 address")

  def ipv4_within?(prefix, bits) = ipv4? && packed.bytesize >= 8 && packed.unpack1("@4N") >> (32 - bits) == prefix

  def ipv6_within?(prefix, bits)
    ipv6? && packed.bytesize >= 24 && packed.unpack1("@8H32").hex >> (128 - bits) == prefix
  end

  def multicast_scope = ipv6_multicast? && packed.getbyte(9) & 0xf

  def known_name(number, prefix, what)
    Primitive::Sockets.full_name(number, prefix) or raise SocketError, "unknown #{what}: #{number}"
  end

  def transport_words
    if (is_ip = Primitive::Sockets.ip_family?(pfamily))
      return ["TCP"] if socktype == Socket::SOCK_STREAM && (protocol == 0 || protocol == Socket::IPPROTO_TCP)
      return ["UDP"] if socktype == Socket::SOCK_DGRAM && (protocol == 0 || protocol == Socket::IPPROTO_UDP)
    end
    words = socktype == 0 ? [] : [Primitive::Sockets.full_name(socktype, "SOCK_") || "SOCK_???(#{socktype})"]
    return words if protocol == 0
    words << (is_ip && Primitive::Sockets.full_name(protocol, "IPPROTO_") || "UNKNOWN_PROTOCOL(#{protocol})")
  end
end
