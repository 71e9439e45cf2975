def attempt
  p yield
rescue EncodingError, ArgumentError => error
  p error
end

Converter = Encoding::Converter

[
  ["ｶﾞｱ 東", "CP50220"], ["ｶﾞｱ 東", "CP50221"], ["ｶ", "ISO-2022-JP"], ["Hi [é]", "IBM037"], ["한é\u212b", "UTF8-MAC"],
  ["☀東", "SJIS-KDDI"], ["☀東", "ISO-2022-JP-KDDI"], ["☀", "SJIS-SoftBank"], ["😀\u0080", "GB18030"], ["😀", "CESU-8"],
  ["あ", "macRoman"], ["", "UTF-16"], ["a", "UTF-32"]
].each { |text, name| attempt { [text.encode(name).b, text.encode(name).encode("UTF-8")] } }
attempt { "\x87\x40".encode("EUC-JP", "Shift_JIS").b }
attempt { "\ue63e".encode("UTF8-KDDI", "UTF8-DoCoMo").b }
attempt { "\xd8\0\0a".encode("UTF-8", "UTF-16BE") }
attempt { "\e$(D".encode("UTF-8", "ISO-2022-JP") }
attempt { "<♥\n".encode("ISO-2022-JP", xml: :attr, newline: :crlf).b }
attempt { "é".encode("US-ASCII", replace: "e") }
attempt { "é\xff".encode("US-ASCII", fallback: { "é" => "e" }, invalid: :replace) }

p Converter.search_convpath("Shift_JIS", "ISO-2022-JP"), Converter.new("UTF-16LE", "UTF-32BE", crlf_newline: true).convpath

def trace(converter, input, *arguments, **options)
  input, output = input.b, "".b
  begin
    status = converter.primitive_convert(input, output, nil, *arguments, **options)
    p [output.b, input, converter.primitive_errinfo]
  end until status == :finished
end

trace(Converter.new("UTF-8", "EUC-JP"), "aあ\xe3b", 1)
trace(Converter.new("EUC-JP", "ISO-8859-1"), "a\xa4\xa2\xa4b\xa4")
trace(Converter.new("", "", newline: :universal), "a\r\n\rb\r", nil, after_output: true)
