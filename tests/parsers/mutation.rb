module Parsers
  # Ways to damage a binary String.
  class Mutation
    NUMBERS = [
      0, 1, 9, 13, 32, 61, 256, 1000, 99_999, 2**31 - 1, 2**31, 2**32, 2**62, 2**63 - 1, 2**63, 2**64, 10**40
    ].freeze
    BYTES = ["\0", "\n", " ", "\x7f", "\x80", "\xff", "é", "\xe3\x81", "\u{10ffff}"].map(&:b).freeze
    # How long repetition may make the input.
    LONGEST = 40_000

    def initialize(random, tokens)
      @random, @tokens = random, tokens
    end

    # `other` is another input of the same kind.
    def apply(text, other)
      before, middle, after = cut(text)
      case @random.rand(40)
      when 0..5 then before + @random.bytes(1) + (middle + after).byteslice(1..).to_s
      when 6..14 then before + pick(@tokens) + middle + after
      when 15..19 then before + pick(@tokens) + after
      when 20..22 then before + pick(BYTES) + middle + after
      when 23..26 then before + after
      when 27..28 then before + middle
      when 29..30 then before + middle + middle + after
      when 31..33 then before + cut(other).drop(1).join
      when 34..37 then before + (middle + after).sub(/\d+/n, pick(NUMBERS).to_s)
      when 38 then before + repeated(pick([middle, pick(@tokens)])) + after
      else nested(before, middle, after)
      end
    end

    private

    def pick(choices) = choices.sample(random: @random)

    def cut(text)
      start = @random.rand(text.size + 1)
      finish = [start + @random.rand(1..8), text.size].min
      [text[0...start], text[start...finish], text[finish..]]
    end

    def count_for(size) = [pick([3, 30, 300, 3000, 30_000]), LONGEST / (size + 1)].min.clamp(1..)

    def repeated(piece) = piece * count_for(piece.size)

    def nested(before, middle, after)
      count = count_for(before.size + after.size)
      before * count + middle + after * count
    end
  end
end
