require_relative "support/authority"
require_relative "support/helpers"

# Yields a client and a server that have not yet shaken hands.
def with_pair(client_context, server_context, name = "localhost")
  client, server = UNIXSocket.pair.zip([client_context, server_context]).map do |socket, context|
    OpenSSL::SSL::SSLSocket.new(socket, context, sync_close: true)
  end
  client.hostname = name
  yield client, server
ensure
  [client, server].each(&:close)
end

def shake_hands(client, server)
  nil until [client.connect_nonblock(exception: false), server.accept_nonblock(exception: false)].none?(Symbol)
end

server_context, client_context = Authority.server_context, Authority.client_context
other = Authority.server_context("other.test")
other.alpn_select_cb = ->(offered) { offered.last }
server_context.servername_cb = ->((_, name)) { other if name == "other.test" }
client_context.alpn_protocols = %w[h2 http/1.1]
seen = []
client_context.verify_callback = ->(good, chain) { GC.start; seen << [good, chain.error_depth, chain]; good }
with_pair(client_context, server_context, "other.test") do |client, server|
  shake_hands(client, server)
  p client.peer_cert.subject, client.alpn_protocol, server.context.equal?(other), seen.map { it.first(2) }
  p client.export_keying_material("label", 16) == server.export_keying_material("label", 16)
  p client.finished_message == server.peer_finished_message
  show("chain after its callback") { seen[0][2].error }
  show("nothing to read") { client.read_nonblock(1, exception: false) }
  writer = Thread.new { server.write("x" * 300_000) }
  p client.read(300_000).bytesize, writer.value
end

{
  "raises" => ->(_) { raise IOError }, "throws" => ->(_) { throw :out, :thrown }, "answers wrongly" => ->(_) { 1 },
}.each do |behaviour, callback|
  context = Authority.server_context.tap { it.servername_cb = callback }
  show("callback #{behaviour}") { catch(:out) { with_pair(client_context, context) { shake_hands(_1, _2) } } }
end

context = Authority.server_context.tap { it.servername_cb = ->((_, name)) { Fiber.yield(name) } }
fiber = Fiber.new { with_pair(client_context, context) { |client, server| shake_hands(client, server); client.ssl_version } }
p fiber.resume, OpenSSL::HMAC.hexdigest("SHA1", "key", "meanwhile"), fiber.resume

server_context, session = Authority.server_context, nil
server_context.max_version = :TLS1_2
2.times do
  with_pair(client_context, server_context) do |client, server|
    client.session = OpenSSL::SSL::Session.new(session.to_pem) if session
    shake_hands(client, server)
    p client.session_reused?
    session = client.session
  end
end

server_context = Authority.server_context
server_context.verify_mode = OpenSSL::SSL::VERIFY_PEER | OpenSSL::SSL::VERIFY_FAIL_IF_NO_PEER_CERT
server_context.cert_store = Authority.store
show("without a certificate") { with_pair(client_context, server_context) { shake_hands(_1, _2) } }
client_context = Authority.client_context
client_context.client_cert_cb = ->(_) { [Authority.issue("me", key = Authority.key, Authority::ROOT, Authority::KEY), key] }
with_pair(client_context, server_context) { |client, server| shake_hands(client, server); p server.peer_cert.subject }
show("frozen by use") { client_context.ciphers = "ALL" }
