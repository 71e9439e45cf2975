require_relative "support/authority"
require_relative "support/helpers"

root, root_key, store = Authority::ROOT, Authority::KEY, Authority.store
key = OpenSSL::PKey::RSA.new(2048)
leaf = Authority.issue("leaf", key, root, root_key, serial: 2**70)

[key, root_key, OpenSSL::PKey.generate_key("ED25519")].each do |each|
  digest = "SHA256" unless each.oid == "ED25519"
  sealed = each.private_to_pem("aes-128-cbc", "password")
  public = OpenSSL::PKey.read(each.public_to_der)
  signature = OpenSSL::PKey.read(sealed) { "password" }.sign(digest, "text")
  p [each.class, each.oid, public.verify(digest, signature, "text"), public.verify(digest, signature, "other")]
  show("wrong password") { OpenSSL::PKey.read(sealed, "guess") }
end
p key.p * key.q == key.n, key.decrypt(key.public_key.encrypt("secret"))
Authority.key.then { p it.derive(root_key) == root_key.dh_compute_key(it.public_key) }
p root_key.group.generator.mul(root_key.private_key) == root_key.public_key

request = OpenSSL::X509::Request.new
request.subject, request.public_key = leaf.subject, key
request.add_attribute(OpenSSL::X509::Attribute.new("challengePassword", OpenSSL::ASN1.Set([OpenSSL::ASN1.UTF8String("a")])))
OpenSSL::X509::Request.new(request.sign(key, "SHA256").to_pem).then { p it.verify(key), it.attributes.map(&:oid) }

list = OpenSSL::X509::CRL.new
list.issuer, list.last_update, list.next_update = root.subject, Time.now - 60, Time.now + 60
list.add_revoked(OpenSSL::X509::Revoked.new.tap { it.serial, it.time = leaf.serial, Time.utc(2020) })
checking = Authority.store.add_crl(OpenSSL::X509::CRL.new(list.sign(root_key, "SHA256").to_der))
checking.flags = OpenSSL::X509::V_FLAG_CRL_CHECK
p checking.verify(leaf), checking.error_string, list.revoked.map { [it.serial.to_i, it.time] }

signed = OpenSSL::PKCS7.new(OpenSSL::PKCS7.sign(leaf, key, "letter", [], OpenSSL::PKCS7::DETACHED).to_der)
p signed.verify([], store, "letter"), signed.verify([], store, "forged"), signed.signers.map(&:issuer)
p OpenSSL::PKCS7.read_smime(OpenSSL::PKCS7.write_smime(OpenSSL::PKCS7.encrypt([leaf], "letter", "aes-128-cbc"))).decrypt(key, leaf)

bundle = OpenSSL::PKCS12.create("password", "name", key, leaf, [root]).to_der
OpenSSL::PKCS12.new(bundle, "password").then { p it.key.compare?(key), it.certificate == leaf, it.ca_certs == [root] }
show("wrong password") { OpenSSL::PKCS12.new(bundle, "guess") }

id = OpenSSL::OCSP::CertificateId.new(leaf, root)
question = OpenSSL::OCSP::Request.new.add_certid(id).add_nonce
answer = OpenSSL::OCSP::BasicResponse.new.add_status(id, OpenSSL::OCSP::V_CERTSTATUS_REVOKED, 1, Time.utc(2020), -1, 60, [])
answer.copy_nonce(question)
answer = OpenSSL::OCSP::Response.new(OpenSSL::OCSP::Response.create(0, answer.sign(root, root_key, [])).to_der).basic
p answer.verify([], store), question.check_nonce(answer), answer.find_response(id).then { [it.revocation_time, it.check_validity] }

stamper = Authority.issue("stamper", key, root, root_key, extendedKeyUsage: "critical,timeStamping")
wish = OpenSSL::Timestamp::Request.new
wish.algorithm, wish.message_imprint, wish.nonce = "SHA256", OpenSSL::Digest.digest("SHA256", "text"), 7
factory = OpenSSL::Timestamp::Factory.new
factory.gen_time, factory.serial_number, factory.default_policy_id, factory.allowed_digests = Time.utc(2021), 5, "1.2.3", ["SHA256"]
stamp = OpenSSL::Timestamp::Response.new(factory.create_timestamp(key, stamper, wish).to_der).verify(wish, store)
stamp.token_info.then { p [it.gen_time, it.serial_number.to_i, it.nonce.to_i, it.policy_id, it.algorithm] }
show("another's stamp") { stamp.verify(wish.tap { it.nonce = 8 }, store) }

# Every prefix of an encoding is refused.
{ OpenSSL::X509::Certificate => leaf, OpenSSL::X509::CRL => list, OpenSSL::PKCS7 => signed }.each do |klass, whole|
  der = whole.to_der
  p (0...der.size).step(7).flat_map { [(klass.new(der[0, it]) rescue $!.class), (OpenSSL::ASN1.decode(der[0, it]) rescue $!.class)] }.uniq
  p OpenSSL::ASN1.decode(der).to_der == der
end
