converter = Encoding::Converter.new("UTF-8", "UTF-16BE")
p "é😀".bytes.map { |byte| converter.convert(byte.chr).bytes }, converter.finish.bytes
converter = Encoding::Converter.new("EUC-JP", "UTF-8")
input, output = +"a\xA4b", +""
p converter.primitive_convert(input, output), converter.primitive_errinfo
p converter.primitive_convert(input, output), output
