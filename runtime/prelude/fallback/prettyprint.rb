# Lays out text in nested groups, within a width.
#
# Output from the first undecided line break onwards waits in a queue. When the line overflows, the
# outermost group with a waiting break is broken: all its breaks, past and future, become new lines.
class PrettyPrint
  VERSION = "0.2.0"

  class Group
    attr_reader :depth

    def initialize(depth)
      @depth = depth
      @broken = @visited = false
    end

    def break = @broken = true
    def break? = @broken
    def first? = !@visited && (@visited = true)
  end

  # Plain text has no group; a possible line break has one, and the indentation to go on at.
  Piece = Struct.new(:text, :width, :group, :indent)
  private_constant :Piece

  def self.format(output = +"", maxwidth = 79, newline = "\n", genspace = nil)
    printer = PrettyPrint.new(output, maxwidth, newline, &genspace)
    yield printer
    printer.flush
    output
  end

  def self.singleline_format(output = +"", _maxwidth = nil, _newline = nil, _genspace = nil)
    yield SingleLine.new(output)
    output
  end

  attr_reader :output, :maxwidth, :newline, :genspace, :indent

  def initialize(output = +"", maxwidth = 79, newline = "\n", &genspace)
    @output, @maxwidth, @newline = output, maxwidth, newline
    @genspace = genspace || ->(count) { " " * count }
    @indent = @column = @waiting_width = 0
    @waiting = []
    @open_groups = [Group.new(0)]
  end

  def current_group = @open_groups.last

  def text(text, width = text.length)
    return enqueue(Piece.new(text, width)) unless @waiting.empty?
    @output << text
    @column += width
  end

  def breakable(separator = " ", width = separator.length)
    return enqueue(Piece.new(separator, width, current_group, @indent)) unless current_group.break?
    flush
    start_line(@indent)
  end

  def fill_breakable(separator = " ", width = separator.length) = group { breakable(separator, width) }

  def group(indent = 0, opening = "", closing = "", opening_width = opening.length, closing_width = closing.length)
    text(opening, opening_width)
    group_sub { nest(indent) { yield } }
    text(closing, closing_width)
  end

  def group_sub
    @open_groups << Group.new(@open_groups.size)
    yield
  ensure
    @open_groups.pop
  end

  def nest(amount)
    outer = @indent
    @indent = outer + amount
    yield
  ensure
    @indent = outer
  end

  def break_outmost_groups
    while @column + @waiting_width > @maxwidth
      index = outermost_break
      return @open_groups.each(&:break) unless index
      chosen = @waiting[index].group
      chosen.break
      @open_groups.first(chosen.depth).each(&:break)
      index += 1 while @waiting[index + 1] && !@waiting[index + 1].group
      release(index + 1)
    end
  end

  def flush = release(@waiting.size)

  private

  def enqueue(piece)
    @waiting << piece
    @waiting_width += piece.width
    break_outmost_groups
  end

  # The index of the last of the least nested breaks.
  def outermost_break
    found = least = nil
    @waiting.each_with_index do |piece, index|
      depth = piece.group&.depth or next
      found, least = index, depth if !least || depth <= least
    end
    found
  end

  def release(count)
    @waiting.shift(count).each do |piece|
      @waiting_width -= piece.width
      next start_line(piece.indent) if piece.group&.break?
      @output << piece.text
      @column += piece.width
    end
    0
  end

  def start_line(indent)
    @output << @newline
    @output << @genspace.call(indent)
    @column = indent
  end

  # Takes the same calls, and never breaks a line.
  class SingleLine
    def initialize(output, _maxwidth = nil, _newline = nil)
      @output = output
      @group = Group.new(0)
    end

    def text(text, _width = nil) = @output << text
    def breakable(separator = " ", _width = nil) = @output << separator
    def nest(_amount) = yield
    def first? = @group.first?
    def flush = nil

    def group(_indent = nil, opening = "", closing = "", _opening_width = nil, _closing_width = nil)
      outer = @group
      @group = Group.new(outer.depth + 1)
      @output << opening
      yield
      @output << closing
    ensure
      @group = outer
    end
  end
end
