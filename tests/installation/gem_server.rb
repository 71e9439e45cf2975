require "digest"
require "openssl"
require "rubygems/package"
require "socket"

# Serves the .gem files of a folder on loopback, through the compact index that `gem` and `bundle` read.
class GemServer
  attr_reader :url

  # With `certificate`, a path, it speaks TLS, and writes there what a client has to trust.
  def initialize(folder, certificate: nil)
    @folder = folder
    listener = TCPServer.new("127.0.0.1", 0)
    @url = "#{certificate ? "https" : "http"}://127.0.0.1:#{listener.addr[1]}"
    listener = secure(listener, certificate) if certificate
    Thread.new do
      loop do
        Thread.new(listener.accept) { answer(it) }
      rescue OpenSSL::SSL::SSLError
        # The client did not trust the certificate.
      end
    end
  end

  private

  def secure(listener, path)
    key, certificate = OpenSSL::PKey::EC.generate("prime256v1"), OpenSSL::X509::Certificate.new
    certificate.version, certificate.serial, certificate.public_key = 2, 1, key
    certificate.subject = certificate.issuer = OpenSSL::X509::Name.parse("/CN=gems")
    certificate.not_before, certificate.not_after = Time.now - 60, Time.now + 3600
    certificate.add_extension(OpenSSL::X509::ExtensionFactory.new.create_extension("subjectAltName", "IP:127.0.0.1"))
    File.write(path, certificate.sign(key, "SHA256").to_pem)
    OpenSSL::SSL::SSLServer.new(listener, OpenSSL::SSL::SSLContext.new.tap { it.add_certificate(certificate, key) })
  end

  def answer(client)
    verb, path = client.gets("\r\n\r\n").to_s.split
    body = pages[path]
    client.write "HTTP/1.1 #{body ? "200 OK" : "404 Not Found"}\r\nConnection: close\r\n"
    client.write "Content-Length: #{body.to_s.bytesize}\r\n\r\n", verb == "HEAD" ? "" : body.to_s
  ensure
    client.close
  end

  def pages
    gems = Dir.glob("*.gem", base: @folder).to_h { [Gem::Package.new("#{@folder}/#{it}").spec, "#{@folder}/#{it}"] }
    pages = { "/versions" => +"created_at: 2026-01-01T00:00:00Z\n---\n" }
    gems.group_by { |spec, _| spec.name }.each do |name, releases|
      info = pages["/info/#{name}"] = "---\n#{releases.map { |spec, file| release(spec, file) }.join}"
      pages["/versions"] << "#{name} #{releases.map { |spec, _| version(spec) }.join(",")} #{Digest::MD5.hexdigest(info)}\n"
    end
    gems.each do |spec, file|
      pages["/gems/#{spec.file_name}"] = File.binread(file)
      pages["/quick/Marshal.4.8/#{spec.spec_name}.rz"] = Gem.deflate(Marshal.dump(spec))
    end
    pages
  end

  def version(spec) = spec.full_name.delete_prefix("#{spec.name}-")

  def release(spec, file)
    needs = spec.runtime_dependencies.map { "#{it.name}:#{it.requirement.as_list.join("&")}" }
    "#{version(spec)} #{needs.join(",")}|checksum:#{Digest::SHA256.file(file).hexdigest}\n"
  end
end
