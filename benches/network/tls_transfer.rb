# A client downloads 512 MiB over TLS, in 64 verified connections, from a server in another thread.
require "openssl"

key = OpenSSL::PKey::EC.generate("prime256v1")
certificate = OpenSSL::X509::Certificate.new
certificate.subject = certificate.issuer = OpenSSL::X509::Name.parse("/CN=localhost")
certificate.not_before, certificate.not_after = Time.now - 60, Time.now + 3600
certificate.public_key = key
certificate.sign(key, "SHA256")

listener = TCPServer.new("127.0.0.1", 0)
server = OpenSSL::SSL::SSLServer.new(listener, OpenSSL::SSL::SSLContext.new.add_certificate(certificate, key))
chunk = Random.new(1).bytes(65_536)
Thread.new do
  loop do
    connection = server.accept
    128.times { connection.write(chunk) }
    connection.close
  end
end

context = OpenSSL::SSL::SSLContext.new
context.set_params(cert_store: OpenSSL::X509::Store.new.add_cert(certificate))
buffer, total = String.new, 0
64.times do
  client = OpenSSL::SSL::SSLSocket.open("127.0.0.1", listener.addr[1], context:)
  client.hostname, client.sync_close = "localhost", true
  client.connect
  loop { total += client.readpartial(65_536, buffer).bytesize }
rescue EOFError
  client.close
end
puts total
