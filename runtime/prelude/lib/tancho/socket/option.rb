class Socket::Option
  def self.int(family, level, name, number)
    Socket::Option.new(family, level, name, [Primitive::Sys.to_c_int(number)].pack("i"))
  end

  def self.byte(family, level, name, number)
    Socket::Option.new(family, level, name, [Primitive::Sys.to_c_int(number)].pack("C"))
  end

  def self.bool(family, level, name, on) = int(family, level, name, on ? 1 : 0)

  def self.linger(on, seconds)
    on = on ? 1 : 0 unless Integer === on
    data = [Primitive::Sys.to_c_int(on), Primitive::Sys.to_c_int(seconds)].pack("ii")
    Socket::Option.new(Socket::AF_UNSPEC, Socket::SOL_SOCKET, Socket::SO_LINGER, data)
  end

  def self.ipv4_multicast_loop(number) = int(Socket::AF_INET, Socket::IPPROTO_IP, Socket::IP_MULTICAST_LOOP, number)

  def self.ipv4_multicast_ttl(number) = int(Socket::AF_INET, Socket::IPPROTO_IP, Socket::IP_MULTICAST_TTL, number)

  def initialize(family, level, name, data)
    @__family = Primitive::Sockets.to_family(family)
    @__level = Primitive::Sockets.to_level(@__family, level)
    @__name = Primitive::Sockets.to_option_name(@__family, @__level, name)
    @__data = Primitive.to_str(data)
  end

  def family = @__family
  def level = @__level
  def optname = @__name

  def data = Primitive.to_str(@__data)
  alias to_s data

  def unpack(template) = data.unpack(template)

  def int = sized(4, "int").unpack1("i")

  def byte = sized(1, "char").getbyte(0)

  def bool = (data.bytesize == 1 ? byte : int) != 0

  def linger
    raise TypeError, "linger socket option expected" unless level == Socket::SOL_SOCKET && optname == Socket::SO_LINGER
    on, seconds = sized(8, "struct linger").unpack("ii")
    [on == 0 || on == 1 ? on == 1 : on, seconds]
  end

  def ipv4_multicast_loop = ipv4_number(Socket::IP_MULTICAST_LOOP, "ipv4_multicast_loop")

  def ipv4_multicast_ttl = ipv4_number(Socket::IP_MULTICAST_TTL, "ipv4_multicast_ttl")

  def inspect
    protocol = Primitive::Sockets.level_name(family, level)
    name = Primitive::Sockets.name_at_level(family, level, optname, "SO_")
    words = [Primitive::Sockets.short_name(family, "AF_") || "family:#{family}", protocol || "level:#{level}"]
    words << (name || "optname:#{optname}") << (describe_data("#{protocol} #{name}") || data.dump)
    "#<#{Primitive.class_of(self)}: #{words.join(" ")}>"
  end

  internal

  NUMBERS = [
    "SOCKET DEBUG", "SOCKET ACCEPTCONN", "SOCKET BROADCAST", "SOCKET REUSEADDR", "SOCKET REUSEPORT", "SOCKET KEEPALIVE",
    "SOCKET OOBINLINE", "SOCKET SNDBUF", "SOCKET RCVBUF", "SOCKET DONTROUTE", "SOCKET RCVLOWAT", "SOCKET SNDLOWAT",
    "IP MULTICAST_LOOP", "IP MULTICAST_TTL",
    "IPV6 MULTICAST_HOPS", "IPV6 MULTICAST_LOOP", "IPV6 UNICAST_HOPS", "IPV6 V6ONLY",
    "TCP NODELAY",
  ].freeze

  def sized(size, c_type)
    return data if data.bytesize == size
    raise TypeError, "size differ.  expected as sizeof(#{c_type})=#{size} but #{data.bytesize}"
  end

  def ipv4_number(name, what)
    return int if family == Socket::AF_INET && level == Socket::IPPROTO_IP && optname == name
    raise TypeError, "#{what} socket option expected"
  end

  def describe_data(option)
    case [option, data.bytesize]
    in [_, 4] if NUMBERS.include?(option) then int.to_s
    in ["SOCKET ERROR", 4] then "#{Primitive::Errnos.message(int)} (#{int})"
    in ["SOCKET TYPE", 4] then Primitive::Sockets.full_name(int, "SOCK_") || int.to_s
    in ["SOCKET LINGER", 8] then "#{{ false => "off", true => "on" }[linger[0]] || "on(#{linger[0]})"} #{linger[1]}sec"
    in ["SOCKET RCVTIMEO" | "SOCKET SNDTIMEO", 16] then "%d.%06dsec" % unpack("qq")
    in ["SOCKET PEERCRED", 12] then "pid=%u euid=%u egid=%u (ucred)" % unpack("III")
    in ["IP MULTICAST_IF", 4] | ["IP ADD_MEMBERSHIP" | "IP DROP_MEMBERSHIP", 8] then ipv4_addresses(data)
    in ["IP MULTICAST_IF" | "IP ADD_MEMBERSHIP" | "IP DROP_MEMBERSHIP", 12]
      "#{ipv4_addresses(data.byteslice(0, 8))} #{interface_at(8)}"
    in ["IPV6 MULTICAST_IF", 4] then interface_at(0)
    in ["IPV6 JOIN_GROUP" | "IPV6 LEAVE_GROUP", 20]
      "#{Primitive::Sockets.ip_of(Primitive::Sockets.ipv6_address(data))} #{interface_at(16)}"
    else nil
    end
  end

  def ipv4_addresses(bytes) = bytes.bytes.each_slice(4).map { |octets| octets.join(".") }.join(" ")

  def interface_at(offset)
    index = data.unpack1("i", offset:)
    Primitive::Sockets.interface_name(index) || "#{"ifindex:" if offset == 8}#{index}"
  end
end
