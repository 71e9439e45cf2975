class Socket
  def self.pair(family, type = :STREAM, protocol = nil, &)
    Primitive::Sockets.pair(self, family, type || :STREAM, protocol, &)
  end

  def self.tcp_fast_fallback
    @__fast_fallback.nil? ? [nil, "", "0"].include?(ENV["RUBY_TCP_NO_FAST_FALLBACK"]) : @__fast_fallback
  end

  def self.tcp_fast_fallback=(on)
    @__fast_fallback = !!on
  end

  def self.gethostname = Primitive::Sockets.check(Primitive::Sockets.host_name, "gethostname(3)")

  def self.gethostbyname(host)
    Primitive::Warnings.warn("Socket.gethostbyname is deprecated; use Addrinfo.getaddrinfo instead.")
    Primitive::Sockets.host_entry(host) { |address| Primitive::Sockets.bare_ip(address) }
  end

  def self.gethostbyaddr(ip, family = nil)
    Primitive::Warnings.warn("Socket.gethostbyaddr is deprecated; use Addrinfo#getnameinfo instead.")
    ip = Primitive.to_str(ip)
    family = family.nil? ? (ip.bytesize == 16 ? AF_INET6 : AF_INET) : Primitive::Sockets.to_family(family)
    name, *aliases = Primitive::Sockets.host_names(ip, family)
    name ? [name, aliases, family, ip.b] : raise(SocketError, "host not found")
  end

  def self.getservbyname(service, protocol = nil)
    service, protocol = Primitive.to_str(service), Primitive.to_str(protocol || "tcp")
    Primitive::Sockets.service_port(service, protocol) || Integer(service, exception: false) or
      raise SocketError, "no such service #{service}/#{protocol}"
  end

  def self.getservbyport(port, protocol = nil)
    port, protocol = Primitive.to_long(port), Primitive.to_str(protocol || "tcp")
    unless port.between?(0, 0xffff)
      raise RangeError, "integer #{port} too #{port < 0 ? "small" : "big"} to convert into 'int16_t'"
    end
    Primitive::Sockets.service_name(port, protocol) or raise SocketError, "no such service for port #{port}/#{protocol}"
  end

  def self.getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil, reverse_lookup = nil)
    hints = Primitive::Sockets.hints(family, type, protocol, flags)
    looks_up = Primitive::Sockets.looks_up_name?(reverse_lookup, Primitive::Sockets.reverse_lookup?)
    Primitive::Sockets.resolve(host, service, **hints).map do |address, *kind, canonical_name|
      row = Primitive::Sockets.ip_row(address, looks_up)
      row[2] = canonical_name if canonical_name
      row.concat(kind)
    end
  end

  def self.getnameinfo(address, flags = nil)
    flags = Primitive::Sys.to_c_int(flags || 0)
    packed = Addrinfo === address ? address.to_sockaddr : Primitive.try_to_str(address)
    return Primitive::Sockets.names_of(packed, flags) if packed
    parts = Primitive.try_to_ary(address) or raise TypeError, "expecting String or Array"
    raise ArgumentError, "array size should be 3 or 4, #{parts.size} given" if parts.size < 3
    family, service, host, ip = parts
    type = flags & NI_DGRAM == 0 ? SOCK_STREAM : SOCK_DGRAM
    hints = Primitive::Sockets.hints(family, type, 0, ip ? AI_NUMERICHOST : 0)
    names = Primitive::Sockets.resolve(ip || host, service, **hints).map do |answer|
      Primitive::Sockets.names_of(answer[0], flags)
    end
    names.uniq.size == 1 ? names[0] : raise(SocketError, "sockaddr resolved to multiple nodename")
  end

  def self.sockaddr_in(port, host) = Primitive::Sockets.resolve_any_type(host, port)[0][0].dup

  def self.sockaddr_un(path) = Primitive::Sockets.unix_address(Primitive.to_str(path))

  def self.unpack_sockaddr_in(address)
    address = Primitive::Sockets.to_address(address)
    raise ArgumentError, "too short sockaddr" if address.bytesize < 2
    unless Primitive::Sockets.ip_family?(Primitive::Sockets.family_of(address))
      raise ArgumentError, "not an AF_INET/AF_INET6 sockaddr"
    end
    ip = Primitive::Sockets.ip_of(address)
    [Primitive::Sockets.port_of(address), ip]
  end

  def self.unpack_sockaddr_un(address)
    address = Primitive::Sockets.to_address(address)
    raise ArgumentError, "too short sockaddr" if address.bytesize < 2
    raise ArgumentError, "not an AF_UNIX sockaddr" unless Primitive::Sockets.family_of(address) == AF_UNIX
    longest = Primitive::Sockets::LONGEST_UNIX_PATH + 2
    raise TypeError, "too long sockaddr_un - #{address.bytesize} longer than #{longest}" if address.bytesize > longest
    Primitive::Sockets.path_of(address)
  end

  class << self
    alias socketpair pair
    alias pack_sockaddr_in sockaddr_in
    alias pack_sockaddr_un sockaddr_un
  end

  def initialize(family, type = nil, protocol = nil)
    family, type = Primitive::Sockets.to_family(family), Primitive::Sockets.to_socket_type(type || SOCK_STREAM)
    fd = Primitive::Sockets.open_socket(family, type, Primitive::Sys.to_c_int(protocol || 0))
    Primitive::Sockets.adopt(self, Primitive::Sockets.check(fd, "socket(2)"))
  end

  def bind(address)
    packed = Primitive::Sockets.to_address(address)
    Primitive::Sockets.check_for_address(Primitive::Sockets.bind(fileno, packed), "bind(2)", packed)
  end

  def connect(address)
    packed = Primitive::Sockets.to_address(address)
    Primitive::Sockets.check_for_address(Primitive::Sockets.connect_and_wait(self, packed), "connect(2)", packed)
  end

  def listen(backlog) = start_listening(backlog)

  def accept
    fd, peer = sysaccept
    [Primitive::Sockets.adopt(Socket.allocate, fd), peer]
  end

  def sysaccept
    fd, peer = Primitive::Sockets.accept_and_wait(self)
    [fd, Primitive::Sockets.addrinfo_for(self, peer)]
  end

  def recvfrom(length, flags = nil, buffer = nil)
    Primitive::Sockets.receive_from(self, length, flags, buffer, true) do |sender|
      Primitive::Sockets.addrinfo_for(self, sender)
    end
  end

  private

  def __accept_nonblock(exception)
    Primitive::Sockets.accept_at_once(self, exception) do |fd, peer|
      [Primitive::Sockets.adopt(Socket.allocate, fd), Primitive::Sockets.addrinfo_for(self, peer)]
    end
  end

  def __connect_nonblock(address, exception)
    packed = Primitive::Sockets.to_address(address)
    Primitive::Streams.set_nonblocking(fileno, true)
    result = Primitive::Sockets.connect(fileno, packed)
    if result == Primitive::Sockets::IN_PROGRESS
      return exception ? raise(IO::EINPROGRESSWaitWritable, "connect(2) would block") : :wait_writable
    end
    return 0 if !exception && result == -Errno::EISCONN::Errno
    Primitive::Sockets.check_for_address(result, "connect(2)", packed)
  end

  def __recvfrom_nonblock(length, flags, buffer, exception)
    Primitive::Sockets.receive_from(self, length, flags, buffer, false, exception) do |sender|
      Primitive::Sockets.addrinfo_for(self, sender)
    end
  end
end
