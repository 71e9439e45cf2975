module Primitive::Terminals
  def self.settings(io) = Primitive::Errnos.check(Primitive::Sys.tcgetattr(io.fileno), io.path)

  def self.apply(io, settings) = Primitive::Errnos.check(Primitive::Sys.tcsetattr(io.fileno, settings), io.path)

  def self.raw(settings, min: nil, time: nil, intr: nil)
    unless [true, false, nil].include?(intr)
      raise ArgumentError, "true or false expected as intr: #{Primitive.inspect(intr)}"
    end
    settings = changed(changed(settings, :raw), :minimum, min || (time ? 0 : 1))
    settings = changed(settings, :tenths, dispatch(time || 0) * 10)
    intr ? changed(settings, :interruptible) : settings
  end

  def self.during(io, mode)
    previous = io.console_mode
    begin
      io.console_mode = mode
      yield io
    ensure
      io.console_mode = previous
    end
  end

  def self.discard(io, input, output)
    Primitive::Errnos.check(Primitive::Sys.tcflush(io.fileno, input, output), io.path) if io.tty?
    io
  end

  def self.erase_mode(mode, highest, what)
    return mode || 0 if mode.nil? || Integer === mode && mode.between?(0, highest)
    raise ArgumentError, "wrong #{what} erase mode: #{mode}"
  end

  def self.move(io, count, forward, backward)
    count = Primitive.to_long(count)
    count == 0 ? io : io << "\e[#{count.abs}#{count < 0 ? backward : forward}"
  end
end

class IO
  class ConsoleMode
    VERSION = "0.8.2"

    singleton_class.undef_method(:new)

    def echo=(on)
      @__settings = Primitive::Terminals.changed(@__settings, on ? :echo : :noecho)
    end

    def raw(**options) = dup.raw!(**options)

    def raw!(**options) = assign(Primitive::Terminals.raw(@__settings, **options))

    internal

    def settings = @__settings

    def assign(settings)
      @__settings = settings
      self
    end
  end

  def self.console(*message, **options)
    unless message.first(1).all?(Symbol)
      raise TypeError, "wrong argument type #{Primitive.type_name(message[0])} (expected Symbol)"
    end
    return @__console&.close if message == [:close]
    if @__console.nil? || @__console.closed?
      @__console = File.open("/dev/tty", "r+").tap { |terminal| terminal.sync = true }
    end
  rescue SystemCallError
    nil
  else
    message.empty? ? @__console : dispatch(@__console).__send__(*message, **options)
  end

  def console_mode = ConsoleMode.allocate.assign(Primitive::Terminals.settings(self))

  def console_mode=(mode)
    unless ConsoleMode === mode
      raise TypeError, "wrong argument type #{Primitive.type_name(mode)} (expected console-mode)"
    end
    Primitive::Terminals.apply(self, mode.settings)
  end

  def raw(min: nil, time: nil, intr: nil, &block)
    Primitive::Terminals.during(self, console_mode.raw(min:, time:, intr:), &block)
  end

  def raw!(**options) = tap { self.console_mode = console_mode.raw(**options) }

  def cooked = Primitive::Terminals.during(self, console_mode) { yield cooked! }

  def cooked!
    tap { Primitive::Terminals.apply(self, Primitive::Terminals.changed(Primitive::Terminals.settings(self), :cooked)) }
  end

  def noecho(&block) = Primitive::Terminals.during(self, console_mode.tap { |mode| mode.echo = false }, &block)

  def echo? = Primitive::Terminals.echoes?(Primitive::Terminals.settings(self))

  def echo=(on)
    self.console_mode = console_mode.tap { |mode| mode.echo = on }
  end

  def getch(**options)
    patience = options[:time] || 0 if options[:min] ? options[:min] == 0 : options[:time]
    raw(**options) { dispatch(self).getc if patience.nil? || wait_readable(patience) }
  end

  def getpass(prompt = nil)
    output = equal?(STDIN) ? $stderr : self
    dispatch(output).write(Primitive.to_str(prompt)) if prompt
    dispatch(output).flush
    noecho { dispatch(self).gets("\n") }&.chomp
  ensure
    dispatch(output).write("\n")
  end

  def winsize
    size = "\0".b * 8
    Primitive::Errnos.check(Primitive::Sys.ioctl(fileno, Primitive::Sys.c_constant(:TIOCGWINSZ), size), path)
    size.unpack("S2")
  end

  def winsize=(size)
    size = Array(size)
    unless size.size == 2 || size.size == 4
      raise ArgumentError, "wrong number of arguments (given #{size.size}, expected 2 or 4)"
    end
    ioctl(Primitive::Sys.c_constant(:TIOCSWINSZ), size.values_at(0..3).map { |part| part || 0 }.pack("S4"))
  end

  # These two are for Windows.
  def pressed?(_key) = raise(NotImplementedError, "pressed?() function is unimplemented on this machine")

  def check_winsize_changed
    raise(NotImplementedError, "check_winsize_changed() function is unimplemented on this machine")
  end

  def ttyname = tty? ? File.realpath("/dev/fd/#{fileno}") : nil

  def iflush = Primitive::Terminals.discard(self, true, false)
  def oflush = Primitive::Terminals.discard(self, false, true)
  def ioflush = Primitive::Terminals.discard(self, true, true)

  def beep = self << "\a"
  def goto(row, column) = self << "\e[#{row + 1};#{column + 1}H"
  def goto_column(column) = self << "\e[#{column + 1}G"
  def cursor_up(count) = Primitive::Terminals.move(self, count, "A", "B")
  def cursor_down(count) = Primitive::Terminals.move(self, count, "B", "A")
  def cursor_right(count) = Primitive::Terminals.move(self, count, "C", "D")
  def cursor_left(count) = Primitive::Terminals.move(self, count, "D", "C")
  def scroll_forward(count) = Primitive::Terminals.move(self, count, "S", "T")
  def scroll_backward(count) = Primitive::Terminals.move(self, count, "T", "S")
  def erase_line(mode) = self << "\e[#{Primitive::Terminals.erase_mode(mode, 2, "line")}K"
  def erase_screen(mode) = self << "\e[#{Primitive::Terminals.erase_mode(mode, 3, "screen")}J"
  def clear_screen = erase_screen(2).goto(0, 0)

  def cursor
    report = raw { (self << "\e[6n").flush.gets("R") }
    report&.match(/(\d+);(\d+)R/)&.captures&.map { |number| number.to_i - 1 }
  end

  def cursor=(position)
    raise ArgumentError, "expected 2D coordinate" unless (position = Primitive.to_ary(position)).size == 2
    goto(*position)
  end
end

if defined?(StringIO)
  class StringIO
    def getch(*) = dispatch(self).getc

    def getpass(prompt = nil)
      print(prompt) if prompt
      gets("\n")&.chomp
    ensure
      puts
    end
  end
end
