class Socket
  def self.getifaddrs
    Primitive::Sockets.check(Primitive::Sockets.interfaces, "getifaddrs").map { |row| Ifaddr.allocate.assign(*row) }
  end

  def self.ip_address_list
    getifaddrs.filter_map { |interface| interface.addr if interface.addr&.ip? && interface.flags & IFF_UP != 0 }
  end

  class Ifaddr
    singleton_class.undef_method(:new)

    def name = @__name.dup
    def ifindex = @__index
    def flags = @__flags
    def addr = addrinfo(@__address)
    def netmask = addrinfo(@__netmask)
    def broadaddr = (addrinfo(@__other) if flags & IFF_BROADCAST != 0)
    def dstaddr = (addrinfo(@__other) if flags & IFF_POINTOPOINT != 0)

    def inspect
      bits = Array.new(32) { |place| flags & 1 << place } - [0]
      named, unnamed = bits.partition { |bit| Primitive::Sockets.full_name(bit, "IFF_") }
      shown = named.map { |bit| Primitive::Sockets.short_name(bit, "IFF_") }
      shown << "0x#{unnamed.sum.to_s(16)}" unless unnamed.empty?
      addresses = { "" => addr, "netmask=" => netmask, "broadcast=" => broadaddr, "dstaddr=" => dstaddr }.compact
      words = [name, *(shown.join(",") unless shown.empty?)]
      addresses.each_pair { |label, address| words << label + address.inspect_sockaddr }
      "#<#{Primitive.class_of(self)} #{words.join(" ")}>"
    end

    internal

    def assign(name, index, flags, address, netmask, other)
      @__name, @__index, @__flags, @__address, @__netmask, @__other = name, index, flags, address, netmask, other
      self
    end

    def addrinfo(address) = address && Addrinfo.new(address, Primitive::Sockets.family_of(address))
  end
end
