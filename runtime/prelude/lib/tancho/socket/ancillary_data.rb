class Socket::AncillaryData
  def self.int(family, level, type, number)
    Socket::AncillaryData.new(family, level, type, [Primitive::Sys.to_c_int(number)].pack("i"))
  end

  def self.unix_rights(*ios)
    raise TypeError, "IO expected" unless ios.all?(IO)
    data = ios.map { |io| io.fileno }.pack("i*")
    Socket::AncillaryData.new(Socket::AF_UNIX, Socket::SOL_SOCKET, Socket::SCM_RIGHTS, data).hold_rights(ios)
  end

  def self.ip_pktinfo(address, index, local_address = nil)
    address, local = [address, local_address || address].map do |each|
      Primitive::Sockets.to_ip_bytes(each, Socket::AF_INET)
    end
    data = [Primitive::Sys.to_c_int(index), local, address].pack("ia4a4")
    Socket::AncillaryData.new(Socket::AF_INET, Socket::IPPROTO_IP, Socket::IP_PKTINFO, data)
  end

  def self.ipv6_pktinfo(address, index)
    data = [Primitive::Sockets.to_ip_bytes(address, Socket::AF_INET6), Primitive::Sys.to_c_int(index)].pack("a16i")
    Socket::AncillaryData.new(Socket::AF_INET6, Socket::IPPROTO_IPV6, Socket::IPV6_PKTINFO, data)
  end

  def initialize(family, level, type, data)
    @__family = Primitive::Sockets.to_family(family)
    @__level = Primitive::Sockets.to_level(@__family, level)
    @__type = Primitive::Sockets.to_control_type(@__family, @__level, type)
    @__data = Primitive.to_str(data)
  end

  def family = @__family
  def level = @__level
  def type = @__type
  def data = Primitive.to_str(@__data)

  def cmsg_is?(level, type)
    level = Primitive::Sockets.to_level(family, level)
    is?(level, Primitive::Sockets.to_control_type(family, level, type))
  end

  def int
    return data.unpack1("i") if data.bytesize == 4
    raise TypeError, "size differ.  expected as sizeof(int)=4 but #{data.bytesize}"
  end

  def unix_rights = rights? ? @__rights : raise(TypeError, "SCM_RIGHTS ancillary data expected")

  def timestamp
    unit = { Socket::SCM_TIMESTAMP => :microsecond, Socket::SCM_TIMESTAMPNS => :nanosecond }[type]
    unless unit && level == Socket::SOL_SOCKET && data.bytesize == 16
      raise TypeError, "timestamp ancillary data expected"
    end
    Time.at(*data.unpack("qq"), unit)
  end

  def ip_pktinfo
    unless is?(Socket::IPPROTO_IP, Socket::IP_PKTINFO) && data.bytesize == 12
      raise TypeError, "IP_PKTINFO ancillary data expected"
    end
    index, *addresses = data.unpack("Ia4a4")
    local, address = addresses.map { |bytes| Addrinfo.new(Primitive::Sockets.ipv4_address(bytes), Socket::PF_INET) }
    [address, index, local]
  end

  def ipv6_pktinfo
    unless is?(Socket::IPPROTO_IPV6, Socket::IPV6_PKTINFO) && data.bytesize == 20
      raise TypeError, "IPV6_PKTINFO ancillary data expected"
    end
    bytes, index = data.unpack("a16I")
    scope = bytes.unpack1("n") & 0xffc0 == 0xfe80 ? index : 0
    [Addrinfo.new(Primitive::Sockets.ipv6_address(bytes, scope), Socket::PF_INET6), index]
  end

  def ipv6_pktinfo_addr = ipv6_pktinfo[0]
  def ipv6_pktinfo_ifindex = ipv6_pktinfo[1]

  def inspect
    protocol = Primitive::Sockets.level_name(family, level)
    name = Primitive::Sockets.name_at_level(family, level, type, "SCM_")
    words = [Primitive::Sockets.short_name(family, "AF_") || "family:#{family}", protocol || "cmsg_level:#{level}"]
    words.push(name || "cmsg_type:#{type}", *(describe_data("#{protocol} #{name}") || data.dump))
    "#<#{Primitive.class_of(self)}: #{words.join(" ")}>"
  end

  internal

  def is?(level, type) = @__level == level && @__type == type

  def rights? = is?(Socket::SOL_SOCKET, Socket::SCM_RIGHTS)

  def hold_rights(ios)
    @__rights = ios.freeze unless ios.empty?
    self
  end

  # Descriptors that came in a message become IOs, or are closed so that a peer cannot use them all up.
  def take_rights(keeps)
    return self unless rights?
    ios = data.unpack("i*").map do |fd|
      is_socket = String === Primitive::Sockets.getsockname(fd)
      next Primitive::Sockets.adopt(Socket.allocate, fd) if is_socket
      Primitive::Streams.attach(IO.allocate, fd, File::RDWR, nil)
    end
    keeps ? hold_rights(ios) : ios.each { |io| io.close }
    self
  end

  def interface(index) = Primitive::Sockets.interface_name(index) || "ifindex:#{index}"

  def describe_data(message)
    case [message, data.bytesize]
    in ["SOCKET RIGHTS", size] if size % 4 == 0 then data.unpack("i*")
    in ["SOCKET CREDENTIALS", 12] then "pid=%u uid=%u gid=%u (ucred)" % data.unpack("III")
    in ["SOCKET TIMESTAMP", 16] then timestamp.strftime("%F %T.%6N")
    in ["SOCKET TIMESTAMPNS", 16] then timestamp.strftime("%F %T.%N")
    in ["IP PKTINFO", 12]
      address, index, local = ip_pktinfo
      [address.ip_address, interface(index), "spec_dst:#{local.ip_address}"]
    in ["IPV6 PKTINFO", 20] then [ipv6_pktinfo_addr.ip_address.split("%")[0], interface(ipv6_pktinfo_ifindex)]
    else nil
    end
  end
end

module Primitive::Sockets
  def self.to_ip_bytes(address, family)
    address, name = to_address(address), full_name(family, "AF_")
    unless address.bytesize == (family == Socket::AF_INET ? 16 : 28)
      raise ArgumentError, "addr size different to #{name} sockaddr"
    end
    raise ArgumentError, "addr is not #{name} sockaddr" unless family_of(address) == family
    bare_ip(address)
  end
end
