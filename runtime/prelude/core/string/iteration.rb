class String
  def each_byte
    return to_enum(:each_byte) { bytesize } unless block_given?
    index = 0
    while index < bytesize
      yield getbyte(index)
      index += 1
    end
    self
  end

  def each_char
    return to_enum(:each_char) { size } unless block_given?
    text = Primitive.string_copy(self)
    offset = 0
    while (char = Primitive.string_char_at(text, offset))
      offset += char.bytesize
      yield char
    end
    self
  end

  def each_codepoint(&block)
    return to_enum(:each_codepoint) { size } unless block
    Primitive.string_copy(self).codepoints(&block)
    self
  end

  def each_grapheme_cluster(&block)
    return to_enum(:each_grapheme_cluster) { grapheme_clusters.size } unless block
    Primitive.string_copy(self).grapheme_clusters(&block)
    self
  end

  def upto(last, exclusive = false, &block)
    return to_enum(:upto, last, exclusive) unless block
    Primitive.string_upto(Primitive.string_copy(self), Primitive.to_str(last), exclusive, &block)
    self
  end
end

module Primitive
  def self.string_upto(first, last, exclusive, &block)
    encoding = Encoding.compatible?(first, last) || (first + last).encoding
    ascii = first.ascii_only? && last.ascii_only?
    if ascii && first.bytesize == 1 && last.bytesize == 1
      Primitive.string_upto_numbered(first.ord, last.ord, exclusive) { |code| yield code.chr(encoding) }
    elsif ascii && Primitive.string_plain_number?(first) && Primitive.string_plain_number?(last)
      Primitive.string_upto_numbered(first.to_i, last.to_i, exclusive) { |number| yield number.to_s.force_encoding(encoding) }
    else
      Primitive.string_upto_by_succ(first, last, exclusive, &block)
    end
  end

  def self.string_plain_number?(text)
    !text.empty? && text.count("0-9") == text.bytesize && (text.bytesize == 1 || !text.start_with?("0"))
  end

  def self.string_upto_numbered(number, last, exclusive)
    last -= 1 if exclusive
    while number <= last
      yield number
      number += 1
    end
  end

  def self.string_upto_by_succ(current, last, exclusive)
    order = current <=> last
    return if order > 0 || (exclusive && order == 0)
    beyond = last.succ
    until current == beyond
      following = current.succ if exclusive || current != last
      is_last = !exclusive && current == last
      yield current
      break if is_last
      current = following
      break if (exclusive && current == last) || current.bytesize > last.bytesize || current.empty?
    end
  end

  def self.warn_chilled(string, from_symbol)
    return Primitive.warn_deprecated("string returned by :#{string}.to_s will be frozen in the future") if from_symbol
    Primitive.warn_deprecated("literal string will be frozen in the future (run with --debug-frozen-string-literal for more information)")
  end
end
