require "cgi/escape"
require "date"
require "digest/sha2"
require "erb/escape"
require "json"
require "monitor"
require "pathname"
require "zlib"
require_relative "values"

module Sweep
  DATE_TEXTS = sources('"2024-02-29" | "2001-02-03T04:05:06+07:00" | "H13.02.03" | "%Y-%m-%d" | "%s %N %z" | 2024 | 12 | 29')
  JSON_TEXTS = sources(%q('{"a":[1,2.5,null]}' | '"\u00e9"' | "[1," | "<a href='x'>&amp;%41+</a>" | { indent: " " }))
  DEFLATED = sources('"x\x9CKLJ\x06\x00\x02M\x01\'".b | "abc" | 1 | 9 | 15')

  LIBRARIES = Family.new(
    receivers: {
      Date => sources("Date.new(2024, 2, 29) | Date.new(1582, 10, 4) | Date.new(-10**12, 1, 31, Date::JULIAN)"),
      DateTime => sources('DateTime.new(2001, 2, 3, 4, 5, 6.5r, "+07:00") | DateTime.new'),
      Digest::SHA256 => ['Digest::SHA256.new << "a"'],
      JSON::State => ["JSON::State.new"],
      Monitor => sources("Monitor.new | Monitor.new.tap(&:enter)"),
      Zlib::Deflate => sources('Zlib::Deflate.new << "abc" | Zlib::Deflate.new.tap(&:close)'),
      Zlib::Inflate => sources('Zlib::Inflate.new | Zlib::Inflate.new << Zlib.deflate("abc")'),
      Zlib::GzipReader => ['Zlib::GzipReader.new(StringIO.new(Zlib.gzip("é\nb\n\nc").tap { it[4, 4] = "time" }))'],
      Zlib::GzipWriter => ["Zlib::GzipWriter.new(StringIO.new).tap { it.mtime = 1 }"]
    },
    functions: {
      CGI => %i[escape unescape escapeHTML unescapeHTML escapeURIComponent unescapeURIComponent],
      ERB::Escape => %i[html_escape], JSON => %i[parse parse! generate pretty_generate],
      Zlib => %i[adler32 adler32_combine crc32 crc32_combine deflate inflate gzip gunzip]
    },
    usual: { /\ADate/ => DATE_TEXTS, /\A(JSON|CGI|ERB)/ => JSON_TEXTS, /\AZlib/ => DEFLATED },
    left_out: /#wait|#file\z|\AZlib::Gzip\w+\.open/
  )
end
