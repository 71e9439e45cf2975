text = "a\xE3\x81b\xFF"
p text.valid_encoding?, text.size, text.chars, text.scrub("?"), text.scrub { |bytes| "<#{bytes.unpack1("H*")}>" }
%i[upcase split codepoints to_sym].each do |name|
  text.send(name)
rescue ArgumentError, EncodingError => error
  puts "#{name}: #{error.message}"
end
text.setbyte(3, 0x82)
p text.chop.valid_encoding?
