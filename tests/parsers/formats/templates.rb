# The templates of pack, unpack and format.
module Parsers
  directives = %w[a A Z b B h H c C s S l L q Q j J i I n N v V U w d f e E g G m M u x X @ p P]
  modifiers = ["", "", "", "*", "*", "0", "2", "9", "<", ">", "_", "!", " ", "#a\n"]
  template = ->(random) { Array.new(random.rand(1..4)) { directives.sample(random:) + modifiers.sample(random:) }.join }
  tokens = directives + modifiers
  refusals = [ArgumentError, TypeError, RangeError]

  Format.define("pack", generator: template, tokens:, refusals:, sizes: true) do |text|
    [[1, 233, -1, 2**70, 1.5] * 2, ["ab", "é\0", "", "1f =\n" * 20] * 2].map do |items|
      attempt(*refusals) { items.pack(text).then { text.b.match?(/p/in) ? it.size : it } }
    end
  end

  data = ["\0", "\xff\xfe", "é", "YWJj\n", "YQ==", "=3D=\n", "#86)C\n", "\xfc\x84\x80\x80\x80\x80", "12345678"]
  generator = -> { [template.call(it), string_of(data, 8, it)] }
  Format.define("unpack", generator:, tokens: tokens + data, refusals:, sizes: true) do |text, bytes|
    bytes.unpack(text)
  end

  fields = ["", "", "-", "+", " ", "#", "0", "7", "*", ".", ".3", ".*", "1$", "2$", "*1$", "<a>"]
  kinds = %w[d i u x X o b B f e E g G a A s p c % {a}]
  directive = ->(random) { "é %#{string_of(fields, 2, random)}#{kinds.sample(random:)}" }
  generator = ->(random) { Array.new(random.rand(1..2)) { directive.call(random) }.join }

  Format.define("format", generator:, tokens: fields + kinds, refusals:, sizes: true) do |text|
    [[3, -255, 0], [-1.5e300, 2, 5e-324], [-2**70, 1r / 3, Float::NAN], ["é1", "12", :a], [{ a: 9.95 }]].map do |items|
      attempt(*refusals, KeyError, EncodingError) { format(text, *items) }
    end
  end
end
