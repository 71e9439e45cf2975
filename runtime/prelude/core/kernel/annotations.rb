# What error_highlight and syntax_suggest add to a report. The first is done here, since its library needs RubyVM.
module Primitive::Spots
  def self.disable(feature) = Primitive.state[feature] = :disabled

  def self.annotate(text, error, highlight, options)
    wanted = ->(feature) { options.fetch(feature, true) && !Primitive.state[feature] }
    case error
    when NameError, TypeError, ArgumentError
      lines = wanted.call(:error_highlight) ? excerpt(error).split("\n", -1) : []
      text + lines.map { |line| highlight && !line.empty? ? "\e[1m#{line}\e[m" : line }.join("\n")
    when SyntaxError then wanted.call(:syntax_suggest) ? suggestion(error, highlight) + text : text
    else text
    end
  rescue StandardError, LoadError
    # A report must appear, even if the source or the library cannot be had.
    text
  end

  def self.excerpt(error)
    first, second = error.backtrace_locations
    starts = ["wrong number of arguments", "missing keyword", "unknown keyword", "no keywords accepted"]
    if ArgumentError === error && dispatch(error).message.start_with?(*starts)
      return second ? both_sides(second, first) : ""
    end
    marked = first && marked(spot(first, NameError === error ? :name : :args))
    marked ? "\n\n#{marked.join("\n")}" : ""
  end

  def self.both_sides(caller, callee)
    sides = { "caller" => [caller, spot(caller, :name)], "callee" => [callee, spot(callee, :name)] }
    is_one_place = sides["caller"][1] && sides["caller"][1] == sides["callee"][1] && caller.path == callee.path
    sides.delete("callee") if is_one_place
    parts = sides.map do |side, (location, spot)|
      line, marker = marked(spot)
      "\n    #{side}: #{location.path}:#{location.lineno}#{"\n    | #{line}\n      #{marker}" if line}"
    end
    "\n#{parts.join}"
  end

  # In the form that ErrorHighlight.spot gives.
  def self.spot(location, part)
    path = location.absolute_path
    text = path && File.file?(path) && File.binread(path) or return
    start, finish = locate(location, text, part)
    return unless start
    (first_lineno, first_column), (last_lineno, last_column) = [start, finish].map do |offset|
      [text.byteslice(0, offset).count("\n") + 1, offset - (offset > 0 && text.rindex("\n", offset - 1) || -1) - 1]
    end
    script_lines = text.force_encoding("UTF-8").lines
    snippet = "#{script_lines[first_lineno - 1...last_lineno].join.chomp}\n"
    { first_lineno:, first_column:, last_lineno:, last_column:, snippet:, script_lines: } if snippet.ascii_only?
  end

  # The line, cut to what a terminal can show round the spot, and the marks below it.
  def self.marked(spot)
    return unless spot && spot[:first_lineno] == spot[:last_lineno]
    line, first, last = spot[:snippet].chomp, spot[:first_column], spot[:last_column]
    if (width = terminal_width) && line.size >= width
      skipped = (first - width / 2).clamp(0, line.size - width + 1)
      shown = line[skipped, width - 1]
      shown[-3..] = "..." if skipped + shown.size < line.size
      shown[0, 3] = "..." if skipped > 0
      line, first, last = shown, first - skipped, [last - skipped, shown.size].min
    end
    [line, line[0, first].tr("^\t", " ") + "^" * (last - first)]
  end

  def self.terminal_width
    return unless Exception.to_tty?
    require "io/console"
    [STDERR.winsize[1], 20].max if STDERR.winsize[1] > 0
  end

  def self.suggestion(error, highlight)
    return "" unless error.path && File.file?(error.path)
    require "syntax_suggest/api"
    advice = StringIO.new
    path = error.path
    SyntaxSuggest.call(io: advice, source: File.read(path), filename: Pathname.new(path), terminal: highlight)
    advice.string.empty? ? "" : "#{advice.string.chomp}\n"
  end
end
