require "net/http"
require "open-uri"
require "zlib"
require_relative "support/authority"
require_relative "support/helpers"

def respond(connection, path, body)
  head = "HTTP/1.1 200 OK\r\n"
  connection.write case path
  when "/chunked" then "#{head}Transfer-Encoding: chunked\r\n\r\n2\r\nab\r\n1\r\nc\r\n0\r\n\r\n"
  when "/gzip" then Zlib.gzip("z" * 5000).then { "#{head}Content-Encoding: gzip\r\nContent-Length: #{it.bytesize}\r\n\r\n#{it}" }
  when "/silent" then ""
  else "#{head}Content-Length: #{body.bytesize + path.size}\r\n\r\n#{path}#{body}"
  end
end

def serve(server)
  Thread.new do
    loop do
      Thread.new(server.accept) do |connection|
        while (head = connection.gets("\r\n\r\n"))
          respond(connection, head.split[1], connection.read(head[/content-length: (\d+)/i, 1].to_i))
        end
      rescue OpenSSL::SSL::SSLError, SystemCallError
        next
      end
    rescue OpenSSL::SSL::SSLError, SystemCallError
      next
    end
  end
  server.addr[1]
end

plain = serve(TCPServer.new("127.0.0.1", 0))
secure = serve(OpenSSL::SSL::SSLServer.new(TCPServer.new("127.0.0.1", 0), Authority.server_context))
{ plain => {}, secure => { use_ssl: true, cert_store: Authority.store } }.each do |port, options|
  Net::HTTP.start("localhost", port, nil, **options) do |http|
    p http.get("/chunked").body, http.get("/gzip").body.size
    p http.post("/echo", "x" * 200_000, "Content-Type" => "text/plain").body.size
    http.read_timeout, http.max_retries = 0.05, 0
    show("no answer") { http.get("/silent") }
  end
end
p URI.open("http://127.0.0.1:#{plain}/open-uri", proxy: nil, &:read)
show("untrusted by default") { Net::HTTP.start("localhost", secure, nil, use_ssl: true) }
show("wrong name") { Net::HTTP.start("127.0.0.1", secure, nil, use_ssl: true, cert_store: Authority.store) }
