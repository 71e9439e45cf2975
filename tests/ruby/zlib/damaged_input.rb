require "zlib"

def attempt
  p yield
rescue Zlib::Error => error
  puts "#{error.class}: #{error.message}"
end

packed, zipped = Zlib.deflate("some text"), Zlib.gzip("some text")
attempt { Zlib.inflate(packed.chop) }
attempt { Zlib.inflate("not compressed") }
attempt { Zlib.gunzip("not compressed") }
attempt { Zlib.gunzip(zipped[0...-8]) }
attempt { Zlib.gunzip(zipped[0...-8] + "\0" * 8) }
attempt { Zlib::Deflate.new(42) }
attempt { Zlib::Inflate.new.tap(&:close).inflate(packed) }
