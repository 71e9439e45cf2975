require "tempfile"
require_relative "support/authority"

leaf = Authority.server_context.cert
default = -> { OpenSSL::X509::Store.new.tap(&:set_default_paths) }
default.call.then { p it.verify(leaf), it.error_string }

Tempfile.create do |file|
  file << "# A comment\r\n" << Authority::ROOT.to_pem.gsub("\n", "\r\n")
  file.flush
  ENV["SSL_CERT_FILE"] = file.path
  $store = default.call
  p OpenSSL::X509::Certificate.load_file(file.path).map(&:subject)
end
p $store.verify(leaf), $store.chain.map(&:subject)
$store.time = Time.now + 7200
p $store.verify(leaf), $store.error_string, $store.verify(leaf) { true }
