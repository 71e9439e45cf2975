# encoding: iso-8859-1
p __ENCODING__, DATA.external_encoding == Encoding.default_external, DATA.read
__END__
café
