require "socket"
require_relative "support/helpers"

[
  Addrinfo.tcp("127.0.0.1", 80), Addrinfo.udp("::1", "53"), Addrinfo.ip("10.1.2.3"), Addrinfo.tcp("", 0),
  Addrinfo.ip("<broadcast>"), Addrinfo.unix("/tmp/a"), Addrinfo.unix("a b", :DGRAM), Addrinfo.unix("relative"),
  Addrinfo.new(["AF_INET", 80, "name", "127.0.0.1"], nil, :STREAM), Addrinfo.new(Socket.sockaddr_in(7, "::ffff:1.2.3.4")),
].each do |address|
  p address, address.to_sockaddr.bytesize
  puts address.methods.grep(/\A(ip.*|unix)\?\z/).select { address.send(it) }.sort.join(" ")
  show("copied") { Marshal.load(Marshal.dump(address)).inspect == address.inspect }
end
p Addrinfo.new(""), Addrinfo.new("\2\0\0P\1"), Addrinfo.ip("::ffff:1.2.3.4").ipv6_to_ipv4
p Addrinfo.getaddrinfo("127.0.0.1", 80), Socket.getaddrinfo("::1", 80, nil, :STREAM)
p Socket.unpack_sockaddr_in(Socket.sockaddr_in(8080, "::1")), Socket.unpack_sockaddr_un(Socket.sockaddr_un("\0name"))
p Socket.getnameinfo(["AF_INET", 80, "127.0.0.1"], Socket::NI_NUMERICHOST | Socket::NI_NUMERICSERV)
p Socket.ip_address_list.any?(&:ipv4_loopback?), Socket.getifaddrs.any? { it.flags.anybits?(Socket::IFF_LOOPBACK) }

show_message("not numeric") { Addrinfo.getaddrinfo("localhost", 80, nil, nil, nil, Socket::AI_NUMERICHOST) }
show_message("nul") { Addrinfo.ip("a\0b") }
show_message("long host") { Addrinfo.ip("a" * 2000) }
show_message("long path") { Addrinfo.unix("a" * 200) }
show_message("family") { Socket.new(:NOTHING, :STREAM) }
show_message("type") { Socket.new(:INET, "NOTHING") }
show_message("not ip") { Addrinfo.unix("a").ip_port }
show_message("blank") { Addrinfo.allocate.afamily }
show_message("short") { Socket.unpack_sockaddr_in("\2") }

p Socket::Option.linger(true, 3), Socket::Option.bool(:INET, :TCP, :NODELAY, true), Socket::Option.new(:UNIX, 99, 98, "a")
p Socket::Option.new(:INET, :SOCKET, :RCVTIMEO, [1, 500].pack("qq")), Socket::Option.int(:INET, :SOCKET, :TYPE, 1)
p Socket::AncillaryData.int(:INET, :IP, :TTL, 4), Socket::AncillaryData.ip_pktinfo(Addrinfo.ip("127.0.0.1"), 0)
show_message("size") { Socket::Option.new(:INET, :SOCKET, :KEEPALIVE, "ab").int }
show_message("option") { Socket::Option.int(:INET, :TCP, :NOTHING, 1) }
