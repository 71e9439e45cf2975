require "tmpdir"

def attempt
  p yield
rescue EncodingError, IOError, ArgumentError => error
  p error
end

Dir.mktmpdir do |dir|
  path = File.join(dir, "text")
  text = "#{"é" * 5000}\r\n𝄞 two\r\r\n\nthree\r"
  %w[UTF-8 UTF-16LE UTF-16BE UTF-32LE UTF-32BE].each do |name|
    File.binwrite(path, "\uFEFF#{text}".encode(name))
    File.open(path, "rt:bom|utf-8:utf-8") { |file| p [file.gets.size, file.pos, file.getc, file.gets(3), file.readlines("")] }
    attempt { File.readlines(path, mode: "rb:bom|utf-8").map(&:bytesize) }
    attempt { File.read(path, mode: "r:bom|utf-8").size }
  end

  File.binwrite(path, "一つ\n二つ\n\xff三つ\n".encode("ISO-2022-JP", invalid: :replace, replace: "").b + "\xff1\n2\n".b)
  File.open(path, "r:ISO-2022-JP:UTF-8") do |file|
    attempt { [file.getc, file.gets("二"), file.ungetc("€")] }
    attempt { file.getbyte }
    5.times { attempt { file.gets } }
    attempt { [file.rewind, file.each_char.first(2)] }
  end

  File.open(path, "w:ISO-2022-JP") { |file| file << "東" << "京".encode("Shift_JIS") }
  p File.binread(path)
  File.open(path, "w:UTF-16", xml: :attr, newline: :crlf) { |file| file << "<" << "\n" }
  p File.binread(path)
end
