module Parsers
  CONVERTIBLE = Encoding.list.sort_by(&:name).select do |encoding|
    attempt(EncodingError) { Encoding::Converter.search_convpath(encoding, "UTF-16BE") } in Array
  end
  # Those with shifts, marks or combining characters have the most to go wrong.
  INTRICATE = CONVERTIBLE.select { it.dummy? || it.name.match?(/UTF|JIS|JP|18030/) }

  pieces = ["a", "<&\">", "\r\n", "é", "e\u0301", "ж", "日本", "ｶﾞ", "한", "\u2600", "\u{1f600}", "#\u20e3", "\ufeff"]
  tokens = [
    "\e", "\e$B", "\e(B", "\e(I", "\e$", "\x0e", "\x0f", "\x8e", "\x8f", "\x92", "\x81\x30", "\xfe\xff", "\xd8\x3d",
    "\xed\xa0\xbd", "\r"
  ]
  generator = lambda do |random|
    ends = Array.new(2) { [CONVERTIBLE, INTRICATE].sample(random:).sample(random:).name }
    text = string_of(pieces, 6, random).force_encoding("UTF-8").encode(ends[0], undef: :replace)
    "#{ends.join(" ")}\n".b + text.b
  end

  # A byte at a time, with little room, going on after each fault.
  def self.convert_slowly(converter, bytes)
    out = "".b
    [*bytes.b[0, 200].chars, nil].each do |byte|
      piece = byte || +""
      step = -> { converter.primitive_convert(piece, out, nil, 2, partial_input: !byte.nil?) }
      nil until step.call in :source_buffer_empty | :finished
    end
    out
  end

  Format.define("transcoding", generator:, tokens:, refusals: [EncodingError]) do |input|
    heading, _, bytes = input.b.partition("\n")
    from, to = heading.split.values_at(0, 1).map { it.to_s.delete("^A-Za-z0-9_-") }
    [{}, { invalid: :replace, undef: :replace }, { invalid: :replace, xml: :attr, crlf_newline: true }].map do |options|
      attempt(EncodingError) { bytes.encode(to, from, **options).b }
    end << convert_slowly(Encoding::Converter.new(from, to), bytes).b
  end
end
