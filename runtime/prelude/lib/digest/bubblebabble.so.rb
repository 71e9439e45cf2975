require "digest"

module Digest
  def bubblebabble(data)
    vowels = "aeiouy"
    consonants = "bcdfghklmnprstvzx"
    bytes = Primitive.to_str(data).bytes
    checksum = 1
    text = "x".b
    (bytes << nil).each_slice(2) do |first, second|
      next text << vowels[checksum % 6] << "x" << vowels[checksum / 6] unless first
      text << vowels[((first >> 6) + checksum) % 6] << consonants[first >> 2 & 15]
      text << vowels[((first & 3) + checksum / 6) % 6]
      next unless second
      text << consonants[second >> 4] << "-" << consonants[second & 15]
      checksum = (checksum * 5 + first * 7 + second) % 36
    end
    text << "x"
  end
  module_function :bubblebabble

  module Instance
    def bubblebabble = Digest.bubblebabble(dispatch(self).digest)
  end

  class Class
    def self.bubblebabble(...) = Digest.bubblebabble(dispatch(self).digest(...))
  end
end
