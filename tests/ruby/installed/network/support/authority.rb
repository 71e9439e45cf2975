require "openssl"

module Authority
  def self.key = OpenSSL::PKey::EC.generate("prime256v1")

  def self.issue(name, key, issuer = nil, issuer_key = key, serial: 1, **extensions)
    certificate = OpenSSL::X509::Certificate.new
    certificate.version, certificate.serial, certificate.public_key = 2, serial, key
    certificate.subject = OpenSSL::X509::Name.parse("/CN=#{name}")
    certificate.issuer = (issuer || certificate).subject
    certificate.not_before, certificate.not_after = Time.now - 3600, Time.now + 3600
    factory = OpenSSL::X509::ExtensionFactory.new(issuer || certificate, certificate)
    extensions.each { |oid, value| certificate.add_extension(factory.create_extension(oid.to_s, value)) }
    certificate.sign(issuer_key, "SHA256")
  end

  KEY = key
  ROOT = issue("Root", KEY, basicConstraints: "critical,CA:TRUE", keyUsage: "keyCertSign,cRLSign,digitalSignature")

  def self.store = OpenSSL::X509::Store.new.add_cert(ROOT)

  def self.server_context(name = "localhost")
    context = OpenSSL::SSL::SSLContext.new
    context.key = key
    context.cert = issue(name, context.key, ROOT, KEY, serial: 2, subjectAltName: "DNS:#{name}")
    context
  end

  def self.client_context = OpenSSL::SSL::SSLContext.new.tap { it.set_params(cert_store: store) }
end
