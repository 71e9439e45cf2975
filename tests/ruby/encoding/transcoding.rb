%w[UTF-16 UTF-32LE EUC-JP Shift_JIS ISO-2022-JP].each do |name|
  converted = "a日本〜".encode(name)
  p [converted.unpack1("H*"), converted.encode("UTF-8") == "a日本〜"]
end
p "€".encode("Windows-1252").bytes, "é<".encode("US-ASCII", xml: :attr), "a\r\nb".encode(universal_newline: true)
p "é\xFF".encode("US-ASCII", invalid: :replace, undef: :replace), "é".encode("US-ASCII", fallback: { "é" => "e" })
[["é", "US-ASCII"], ["\xE3\x81a", "UTF-16LE"], ["é".b, "UTF-8"], ["é", "nonesuch"]].each do |text, name|
  text.encode(name)
rescue EncodingError => error
  puts "#{error.class}: #{error.message}"
end
