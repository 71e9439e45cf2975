module Parsers
  ATOMS = %w[
    a b ab é ß . \\w \\d \\s \\W \\h \\R \\X \\b \\B \\A \\z \\Z \\G \\K ^ $ [a-c] [^a] [[:alpha:]&&[^b]] \\p{L}
    \\P{Greek} \\x61 \\u00e9 \\u{61} \\141 \\cA \\1 \\k<n> \\k<n+0> \\g<n> \\g<1> \\g<0> (?i) (?#c)
  ].freeze
  OPENERS = %w[( ( (?: (?<n> (?= (?! (?<= (?<! (?> (?~ (?i: (?mx: (?a: (?(1) (?(<n>)].freeze
  QUANTIFIERS = %w[* + ? *? +? ?? *+ {2} {0,2} {,3}? {2,} {0}].freeze

  def self.pattern(random, depth)
    inner = -> { pattern(random, depth - 1) }
    case depth == 0 ? nil : random.rand(8)
    when 0..2 then inner.call + inner.call
    when 3 then "#{inner.call}|#{inner.call}"
    when 4 then inner.call + QUANTIFIERS.sample(random:)
    when 5..6 then "#{OPENERS.sample(random:)}#{inner.call})#{QUANTIFIERS.sample(random:) if random.rand(2) == 0}"
    else ATOMS.sample(random:)
    end
  end

  tokens = ATOMS + OPENERS + QUANTIFIERS + %w_) [ [^ ] [: && - | \\ { } \\k< \\p{ \\u{ \\M- \\C- \\xff_
  generator = -> { [pattern(it, 4), string_of(["a", "a", "b", "ab", "é", "SS", " ", "1", "\r\n"], 8, it)] }
  encodings = %w[UTF-8 UTF-8 UTF-8 UTF-16LE Shift_JIS BINARY ISO-8859-1]

  Format.define("regexp", generator:, tokens:, refusals: [RegexpError, EncodingError]) do |source, text|
    encoding = encodings[source.bytesize % encodings.size]
    text = text.scrub[0, 300].encode(encoding, undef: :replace)
    source = encoding == "UTF-16LE" ? source.encode(encoding) : source.force_encoding(encoding)
    regexp = Regexp.new(source, source.sum % 8, timeout: 0.05)
    [regexp.inspect, regexp.to_s, regexp.match(text)&.to_a, text.rindex(regexp)]
  end
end
