# Prism's own translation walks the tree. This passes its events on to a Ripper, among the tokens.
require "prism"
require "prism/translation/ripper"

class Primitive::Ripping::Walker < Prism::Translation::Ripper
  def telling(session, source_of_tree)
    @session = session
    @source_of_tree = source_of_tree
    self
  end

  # The tree leaves out indentation that is taken off whole.
  def visit_interpolated_string_node(node)
    return super unless node.opening&.start_with?("<<~")
    parts = [nil, *node.parts].each_cons(2).flat_map do |previous, part|
      start, column = part.location.start_offset, part.location.start_column
      next part if column == 0 || Prism::StringNode === part || previous&.location&.end_offset == start
      location = part.location.copy(start_offset: start - column, length: column)
      [Prism::StringNode.new(@source_of_tree, 0, location, 0, nil, location, nil, ""), part]
    end
    super(node.copy(parts:))
  end

  private

  # The translation would also take a semicolon in a comment for a statement.
  def void_stmt?(left, right, allow_newline)
    between = source.byteslice(left.end_offset...right.start_offset).b
    (allow_newline && between.include?("\n")) || between.lines.any? { |line| line.partition("#").first.include?(";") }
  end

  def command?(node)
    super || ((Prism::YieldNode === node || Prism::SuperNode === node) && node.arguments && !node.lparen_loc)
  end

  def bounds(location)
    @location = location
  end

  ::Ripper::SCANNER_EVENT_TABLE.each_key do |event|
    name = :"on_#{event}"
    define_method(name) { |text| @session.value_at(@location.start_offset, name, text) }
  end

  ::Ripper::PARSER_EVENT_TABLE.each do |event, arity|
    name = :"on_#{event}"
    # An event with no parts, such as the start of a list, comes before the text that it is placed at.
    define_method(name) do |*parts|
      @session.tell_tokens_before(@location.end_offset) if arity > 0 && @location
      @session.tell(name, *parts)
    end
  end
end
