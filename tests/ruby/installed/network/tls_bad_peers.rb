require "timeout"
require_relative "support/authority"
require_relative "support/helpers"

listener = TCPServer.new("127.0.0.1", 0)
server = OpenSSL::SSL::SSLServer.new(listener, Authority.server_context)
server.start_immediately = false
outcomes = Queue.new
Thread.new do
  loop do
    connection = server.accept
    connection.timeout = 0.5
    connection.accept
    outcomes << connection.gets
  rescue OpenSSL::SSL::SSLError, SystemCallError, IOError => error
    outcomes << error.class
  ensure
    connection&.close
  end
end

plain = -> { TCPSocket.new("127.0.0.1", listener.addr[1]) }
secure = -> { OpenSSL::SSL::SSLSocket.new(plain.call, Authority.client_context).tap { it.hostname = "localhost" }.connect }
{
  "plain HTTP" => -> { plain.call << "GET / HTTP/1.1\r\n\r\n" },
  "garbage" => -> { plain.call << Random.new(1).bytes(500) },
  "leaves at once" => -> { plain.call.tap(&:close_write) },
  "half a hello" => -> { (plain.call << "\x16\x03\x01\x02\x00\x01").tap(&:close_write) },
  "never speaks" => plain,
  "reset" => -> { secure.call.to_io.tap { it.wait_readable; it.setsockopt(Socket::Option.linger(true, 0)) }.tap(&:close) },
  "forged record" => -> { secure.call.to_io << "\x17\x03\x03\x00\x20#{"x" * 32}" },
  "truncated record" => -> { (secure.call.to_io << "\x17\x03\x03\x00\x20x").tap(&:close_write) },
  "no close_notify" => -> { secure.call.to_io.tap(&:close_write) },
  "polite" => -> { secure.call << "still serving\n" },
}.each do |behaviour, client|
  socket = client.call
  show(behaviour) { outcomes.pop }
  socket.close
end

client = secure.call
show("read under Timeout") { Timeout.timeout(0.02) { client.gets } }
client.to_io.close
show("write after the socket is closed") { client.syswrite("secret") }
