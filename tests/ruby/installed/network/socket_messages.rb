require "io/nonblock"
require "socket"
require "tmpdir"
require_relative "support/helpers"

receiver, sender = UDPSocket.new, UDPSocket.new
receiver.bind("127.0.0.1", 0)
port = receiver.addr[1]
show("nothing yet") { receiver.recvfrom_nonblock(10, exception: false) }
show("raising") { receiver.recv_nonblock(10) }
["one", "", "x" * 60_000, "truncated"].each { sender.send(it, 0, "127.0.0.1", port) }
show("peek") { receiver.recv(2, Socket::MSG_PEEK) }
show("from") { receiver.recvfrom(10).then { |data, from| [data, data.encoding, from.values_at(0, 2, 3)] } }
show("empty datagram") { receiver.recv(10) }
show("any size") { receiver.recvmsg[0].bytesize }
show("flagged") { receiver.recvmsg(5).then { |data, _, flags| [data, flags.anybits?(Socket::MSG_TRUNC)] } }
show_message("too long") { sender.send("x" * 70_000, 0, "127.0.0.1", port) }

left, right = UNIXSocket.pair
buffer = +"é"
left.write("abc")
show("into a buffer") { [right.recv(10, 0, buffer).equal?(buffer), buffer, buffer.encoding] }
left.write("line\nrest")
right.gets
show_message("buffered") { right.recv(4) }
show("buffered first") { right.read_nonblock(10) }

reader, writer = IO.pipe
left.send_io(writer)
right.recv_io.then { it.puts("through the socket"); it.close }
show("passed") { reader.gets }
left.sendmsg("a", 0, nil, Socket::AncillaryData.unix_rights(writer, left))
show("rights") { right.recvmsg(scm_rights: true)[3].unix_rights.each(&:close).map(&:class) }
left.sendmsg("b", 0, nil, Socket::AncillaryData.unix_rights(writer))
right.recvmsg
writer.close
show("unwanted rights are closed") { reader.read }
show("credentials") { right.getpeereid == [Process.euid, Process.egid] }

left.nonblock = right.nonblock = false
whole = Thread.new { right.recv(2_000_000, Socket::MSG_WAITALL).bytesize }
show("blocking mode") { [left.send("x" * 2_000_000, 0), whole.value] }

left.close_write
show("half closed") { [right.recv(1), right.recvfrom(1), right.recvmsg, right.read_nonblock(1, exception: false)] }
show_message("writing") { left.write("d") }
show("other half") { right.write("e") && left.read(1) }
left.close_read
show("both halves") { left.closed? }

Dir.mktmpdir do |folder|
  server = UNIXServer.new(path = File.join(folder, "é"))
  client = UNIXSocket.new(path)
  show("unix") { [server.path.b == path.b, client.path, client.peeraddr[1].b == path.b, server.accept.class] }
  show("in use") { UNIXServer.new(path) }
  show("missing") { UNIXSocket.new("#{path}x") }
end
