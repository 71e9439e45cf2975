# Array's iterators. Each reads the size afresh at every step, as the block may change it.
class Array
  def initialize(size = (no_size = true; 0), filler = (no_filler = true; nil))
    if no_filler && !(Integer === size) && (source = Primitive.try_to_ary(size))
      return Primitive::Arrays.replace(self, source)
    end
    return Primitive::Arrays.fill(self, size, filler) unless block_given?
    Primitive::Warnings.verbose("given block not used") if no_size
    Primitive::Warnings.warn("block supersedes default value argument") unless no_filler
    size = Primitive::Arrays.prepare(self, size)
    i = 0
    while i < size
      item = yield(i)
      i == Primitive::Arrays.size(self) ? self << item : Primitive::Arrays.store(self, i, item)
      i += 1
    end
    self
  end

  def each
    return Primitive::Enumerators.sized(self, :each) unless block_given?
    i = 0
    while i < Primitive::Arrays.size(self)
      yield Primitive::Arrays.at(self, i)
      i += 1
    end
    self
  end

  def each_index
    return Primitive::Enumerators.sized(self, :each_index) unless block_given?
    i = 0
    while i < Primitive::Arrays.size(self)
      yield i
      i += 1
    end
    self
  end

  def reverse_each
    return Primitive::Enumerators.sized(self, :reverse_each) unless block_given?
    i = Primitive::Arrays.size(self)
    while i > 0
      i -= 1
      yield Primitive::Arrays.at(self, i)
      i = Primitive::Arrays.size(self) if i > Primitive::Arrays.size(self)
    end
    self
  end

  def cycle(rounds = (no_rounds = true; nil))
    return Primitive::Enumerables.cycler(self, no_rounds ? [] : [rounds]) unless block_given?
    rounds = Primitive.to_long(rounds) unless nil == rounds
    while Primitive::Arrays.size(self) > 0 && (!rounds || (rounds -= 1) >= 0)
      i = 0
      while i < Primitive::Arrays.size(self)
        yield Primitive::Arrays.at(self, i)
        i += 1
      end
    end
  end

  def map
    return Primitive::Enumerators.sized(self, :map) unless block_given?
    result = Primitive::Arrays.size(self) > 4 ? Primitive::Arrays.with_room(Primitive::Arrays.size(self)) : []
    i = 0
    while i < Primitive::Arrays.size(self)
      result << yield(Primitive::Arrays.at(self, i))
      i += 1
    end
    result
  end
  alias collect map

  def select
    return Primitive::Enumerators.sized(self, :select) unless block_given?
    result = []
    i = 0
    while i < Primitive::Arrays.size(self)
      item = Primitive::Arrays.at(self, i)
      result << item if yield(item)
      i += 1
    end
    result
  end
  alias filter select

  def reject
    return Primitive::Enumerators.sized(self, :reject) unless block_given?
    result = []
    i = 0
    while i < Primitive::Arrays.size(self)
      item = Primitive::Arrays.at(self, i)
      result << item unless yield(item)
      i += 1
    end
    result
  end

  def take_while
    return Primitive::Enumerators.over(self, :take_while) unless block_given?
    i = 0
    i += 1 while i < Primitive::Arrays.size(self) && yield(Primitive::Arrays.at(self, i))
    Primitive::Arrays.window(self, 0, i)
  end

  def drop_while
    return Primitive::Enumerators.over(self, :drop_while) unless block_given?
    i = 0
    i += 1 while i < Primitive::Arrays.size(self) && yield(Primitive::Arrays.at(self, i))
    Primitive::Arrays.window(self, i, Primitive::Arrays.size(self))
  end

  def sum(total = 0)
    return Primitive::Arrays.sum(self, total) unless block_given?
    error = 0.0
    i = 0
    while i < Primitive::Arrays.size(self)
      addend = yield(Primitive::Arrays.at(self, i))
      sum = Numeric === total ? total + addend : dispatch(total) + addend
      error += Primitive::Enumerables.sum_rounding_error(total, addend, sum) if Float === sum
      total = sum
      i += 1
    end
    Primitive::Enumerables.sum_corrected(total, error)
  end

  def zip(*others, &block)
    if block&.lambda? && block.arity > 1 && Primitive::Enumerables.literal_lambda?(block)
      return zip(*others, &Primitive::Enumerables.lenient(block))
    end
    size = Primitive::Arrays.size(self)
    columns = Primitive::Arrays.zip_columns(others, size)
    result = [] unless block_given?
    only = columns[0] if Primitive::Arrays.size(columns) == 1
    i = 0
    while i < Primitive::Arrays.size(self)
      item = Primitive::Arrays.at(self, i)
      is_pair = only && i < Primitive::Arrays.size(only)
      row = is_pair ? [item, Primitive::Arrays.at(only, i)] : Primitive::Arrays.zip_row(item, columns, i)
      result ? result << row : yield(row)
      i += 1
    end
    result
  end

  def to_h(&block)
    if block&.lambda? && Primitive::Enumerables.literal_lambda?(block)
      return to_h(&Primitive::Enumerables.lenient(block))
    end
    result = {}
    i = 0
    while i < Primitive::Arrays.size(self)
      item = Primitive::Arrays.at(self, i)
      pair = block_given? ? yield(item) : item
      if Array === pair && Primitive::Arrays.size(pair) == 2
        result[Primitive::Arrays.at(pair, 0)] = Primitive::Arrays.at(pair, 1)
      else
        Primitive::Hashes.add_pair(result, pair, i)
      end
      i += 1
    end
    result
  end
end

module Primitive::Collections
  def self.showable(text)
    encoding = Encoding.default_internal || Encoding.default_external
    return text if text.encoding == encoding && encoding.ascii_compatible?
    unicode = text.encoding.name.start_with?("UTF-")
    text.each_char.map do |char|
      next char.bytes.map { |byte| format("\\x%02X", byte) }.join unless char.valid_encoding?
      code = char.ord
      next code.chr if code < 0x80
      next format(code > 0xffff ? "\\u{%X}" : "\\u%04X", code) if unicode
      format(code > 0xff ? "\\x{%X}" : "\\x%02X", code)
    end.join.force_encoding(Encoding::US_ASCII)
  end
end
