# Eight clients trade short lines with a server that has a thread for each connection.
require "socket"

server = TCPServer.new("127.0.0.1", 0)
Thread.new do
  loop do
    Thread.new(server.accept) do |connection|
      while (line = connection.gets)
        connection.write(line)
      end
      connection.close
    end
  end
end

clients = Array.new(8) do |client|
  Thread.new do
    Array.new(50) do
      TCPSocket.open("127.0.0.1", server.addr[1]) do |socket|
        (1..250).sum do |number|
          socket.write("client #{client} says #{number}\n")
          socket.gets.bytesize
        end
      end
    end.sum
  end
end
puts clients.sum(&:value)
