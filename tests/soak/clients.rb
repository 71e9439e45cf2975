require "socket"

module Soak
  # Clients of a server on loopback. Each turn gives a word for how it went.
  class Clients
    TOKENS = /(?:csrf-token" content=|authenticity_token" value=)"[^"]*/

    def initialize(port, paths)
      @port = port
      @expected = paths.to_h { |path| [path, connect { it.write(request(path)) && answer(it) }] }
      @expected.each { |path, (status, _)| raise "#{path} answers #{status.inspect}" unless status == "200" }
    end

    # Yields the verdict on each answer, for as long as the server keeps the connection.
    def steady(turns)
      connect do |socket|
        @expected.keys.shuffle.cycle.first(turns).each do |path|
          socket.write(request(path))
          yield verdict(path, answer(socket) || break)
        end
      end
    end

    def slow
      path = @expected.keys.sample
      connect do |socket|
        request(path).each_char { socket.write(it) && sleep(0.005) }
        answer(socket)&.then { verdict(path, it) }
      end
    end

    def vanishing
      connect do |socket|
        socket.write(request(@expected.keys.sample)[0, [9, 999].sample])
        socket.setsockopt(Socket::Option.linger(true, 0))
        sleep 0.02
        :vanished
      end
    end

    def stalling
      connect do |socket|
        socket.write("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n")
        answer(socket)&.then { |status, _| status == "408" ? :timed_out : :wrong } || :hung_up
      end
    end

    private

    # A worker that ends takes its connections with it.
    def connect(&)
      TCPSocket.open("127.0.0.1", @port, &)
    rescue Errno::ECONNRESET, Errno::EPIPE
      nil
    end

    def request(path) = "GET #{path} HTTP/1.1\r\nHost: localhost\r\n\r\n"

    def answer(socket)
      head = socket.gets("\r\n\r\n") or return
      length = head[/^content-length: (\d+)/i, 1].to_i
      body = socket.read(length)
      [head[/\d{3}/], body.gsub(TOKENS, "")] if body&.size == length
    end

    def verdict(path, answer) = answer == @expected[path] ? :right : :wrong
  end
end
