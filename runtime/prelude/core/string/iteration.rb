class String
  def each_byte
    return Primitive::Enumerators.over(self, :each_byte) { bytesize } unless block_given?
    index = 0
    while index < bytesize
      yield getbyte(index)
      index += 1
    end
    self
  end

  def each_char
    return Primitive::Enumerators.over(self, :each_char) { size } unless block_given?
    text = Primitive::Strings.copy(self)
    offset = 0
    while (char = Primitive::Strings.char_at(text, offset))
      offset += char.bytesize
      yield char
    end
    self
  end

  def each_codepoint(&block)
    return Primitive::Enumerators.over(self, :each_codepoint) { size } unless block
    Primitive::Strings.copy(self).codepoints(&block)
    self
  end

  def each_grapheme_cluster(&block)
    return Primitive::Enumerators.over(self, :each_grapheme_cluster) { grapheme_clusters.size } unless block
    Primitive::Strings.copy(self).grapheme_clusters(&block)
    self
  end

  def upto(last, exclusive = false, &block)
    return Primitive::Enumerators.over(self, :upto, last, *([exclusive] if exclusive)) unless block
    Primitive::Strings.upto(Primitive::Strings.copy(self), Primitive.to_str(last), exclusive, &block)
    self
  end
end

module Primitive::Strings
  def self.upto(first, last, exclusive, &block)
    encoding = Encoding.compatible?(first, last) || (first + last).encoding
    ascii = first.ascii_only? && last.ascii_only?
    if ascii && first.bytesize == 1 && last.bytesize == 1
      upto_numbered(first.ord, last.ord, exclusive) { |code| yield code.chr(encoding) }
    elsif ascii && digits?(first) && digits?(last)
      width = first.bytesize
      upto_numbered(first.to_i, last.to_i, exclusive) { |number| yield number.to_s.rjust(width, "0") }
    else
      upto_by_succ(first, last, exclusive, &block)
    end
  end

  def self.digits?(text) = !text.empty? && text.count("0-9") == text.bytesize

  def self.upto_numbered(number, last, exclusive)
    last -= 1 if exclusive
    while number <= last
      yield number
      number += 1
    end
  end

  def self.upto_by_succ(current, last, exclusive)
    order = current <=> last
    return if order > 0 || (exclusive && order == 0)
    beyond = dispatch(last).succ
    until current == beyond
      following = Primitive.to_str(dispatch(current).succ) if exclusive || current != last
      is_last = !exclusive && current == last
      yield current
      break if is_last
      current = following
      break if (exclusive && current == last) || current.bytesize > last.bytesize || current.empty?
    end
  end
end

module Primitive::Warnings
  def self.chilled(string, from_symbol)
    return deprecated("string returned by :#{string}.to_s will be frozen in the future") if from_symbol
    origin = Primitive.hidden(string, :"%origin")
    advice = " (run with --debug-frozen-string-literal for more information)" unless origin
    deprecated("literal string will be frozen in the future#{advice}")
    emit("#{origin}: info: the string was created here\n", :deprecated) if origin && !$VERBOSE.nil?
  end
end
