require "io/nonblock"
require "socket"
require "timeout"
require_relative "support/helpers"

def waiting(&) = Thread.new(&).tap { |thread| thread.report_on_exception = false; Thread.pass until thread.stop? }

[true, false].each do |nonblock|
  { accept: -> { TCPServer.new("127.0.0.1", 0) }, recvmsg: -> { UDPSocket.new } }.each do |call, open|
    socket = open.call
    socket.nonblock = nonblock
    operation = socket.method(call)
    show("#{call} under Timeout") { Timeout.timeout(0.02) { operation.call } }
    show("#{call} killed") { waiting { operation.call }.kill.join.status }
    show("#{call} closed") { waiting { operation.call }.tap { socket.close }.value } if nonblock
  end
end

server = TCPServer.new("127.0.0.1", 0)
server.timeout = 0.02
show("accept past IO#timeout") { server.accept }

# A listener whose backlog is full leaves further connections unanswered.
server.listen(0)
port = server.addr[1]
held = TCPSocket.new("127.0.0.1", port)
show("connect_timeout") { TCPSocket.new("127.0.0.1", port, connect_timeout: 0.02) }
show("open_timeout") { TCPSocket.new("localhost", port, open_timeout: 0.4) }
show("connect under Timeout") { Timeout.timeout(0.02) { TCPSocket.new("127.0.0.1", port) } }
show("both") { TCPSocket.new("127.0.0.1", port, open_timeout: 1, connect_timeout: 1) }

accepted = server.accept
held.setsockopt(Socket::Option.linger(true, 0))
held.close
show("reset") { accepted.read }
server.close
show_message("refused") { TCPSocket.new("127.0.0.1", port) }

GC.disable
before = Dir.children("/dev/fd").size
20.times { TCPSocket.new("localhost", port) rescue Errno::ECONNREFUSED }
show("failures keep no descriptor") { Dir.children("/dev/fd").size - before <= 0 }

lookups = Array.new(2) { Thread.new { loop { Addrinfo.getaddrinfo("localhost", 80) } } }
children = Array.new(5) { Thread.pass || fork { exit!(Addrinfo.getaddrinfo("localhost", 80).any?) } }
lookups.each(&:kill)
show("lookups after a fork") { children.all? { Process.wait2(it)[1].success? } }
