# Writes a result in the serialised form of the library's own version, which is not that of Tancho's parser.
class Primitive::Parsing::Writer
  # Kinds of node are numbered from 1, in the order of their names.
  KINDS = Prism.constants.grep(/.Node\z/).sort.map { Prism.const_get(it) }.select { it < Prism::Node }
    .each.with_index(1).to_h do |type, number|
      fields = Prism::Reflection.fields_for(type).reject { it.name == :flags }
      [type, [number, fields.map { [it.name, Primitive::Parsing.letter(it)] }]]
    end
  DIAGNOSTICS = Prism.const_get(:Serialize).const_get(:Loader).const_get(:DIAGNOSTIC_TYPES).each_with_index.to_h
  LEVELS = { syntax: 0, argument: 1, load: 2, default: 0, verbose: 1 }.freeze

  # Strings and names may be ranges of the source, or be in the document. Here all are in the document.
  OWN_STRING = 2
  OWN_NAME = 1 << 31

  def initialize
    @bytes = "PRISM".b
    @names = {}
  end

  def document(result)
    Prism::VERSION.split(".").each { @bytes << it.to_i }
    @bytes << 0 # Locations are included.
    about(result)
    place_of_names = reserve_word
    tree = @bytes.size
    node(result.value)
    # The count comes first, but is known only now.
    nodes = @bytes.slice!(tree..)
    number(@names.size)
    @bytes << nodes
    set_word(place_of_names, @bytes.size)
    table_of_names
    @bytes << 0
  end

  private

  def about(result)
    source = result.source
    text(source.encoding.name)
    number(source.start_line < 0 ? -2 * source.start_line - 1 : 2 * source.start_line)
    list(source.offsets) { number(it) }
    list(result.comments) do |comment|
      number(Prism::EmbDocComment === comment ? 1 : 0)
      location(comment.location)
    end
    list(result.magic_comments) { |comment| [comment.key_loc, comment.value_loc].each { location(it) } }
    optional_location(result.data_loc)
    # The parser has some that the library has no number for.
    list(result.errors) { diagnostic(it, DIAGNOSTICS[it.type] || DIAGNOSTICS[:unexpected_token_ignore]) }
    list(result.warnings.select { DIAGNOSTICS.key?(it.type) }) { diagnostic(it, DIAGNOSTICS[it.type]) }
  end

  def diagnostic(diagnostic, kind)
    number(kind)
    text(diagnostic.message)
    location(diagnostic.location)
    @bytes << LEVELS.fetch(diagnostic.level)
  end

  def node(node)
    return @bytes << 0 unless node
    kind, fields = KINDS.fetch(node.class)
    start = (@bytes << kind).size
    number(node.node_id)
    location(node.location)
    # A method has its length, so that a reader can put it off.
    place_of_length = reserve_word if Prism::DefNode === node
    number(node.__send__(:flags))
    fields.each { |name, letter| field(letter, node.__send__(name)) }
    set_word(place_of_length, @bytes.size - start - 4) if place_of_length
  end

  # `prism/tree.rs` explains the letters.
  def field(letter, value)
    case letter
    when "n" then node(value)
    when "N" then list(value) { node(it) }
    when "c" then name(value)
    when "C" then list(value) { name(it) }
    when "l" then location(value)
    when "L" then optional_location(value)
    when "u" then number(value)
    when "d" then @bytes << [value].pack("D")
    when "s"
      @bytes << OWN_STRING
      text(value)
    when "i"
      @bytes << (value < 0 ? 1 : 0)
      list(value.abs.digits(1 << 32)) { number(it) }
    end
  end

  def name(name) = number(name ? @names[name] ||= @names.size + 1 : 0)

  def table_of_names
    texts = @names.keys.map { it.name.b }
    texts.inject(@bytes.size + texts.size * 8) do |start, text|
      @bytes << [start | OWN_NAME, text.size].pack("L2")
      start + text.size
    end
    texts.each { @bytes << it }
  end

  def location(location)
    number(location.start_offset)
    number(location.length)
  end

  def optional_location(location)
    @bytes << (location ? 1 : 0)
    location(location) if location
  end

  def list(items, &)
    number(items.size)
    items.each(&)
  end

  def text(text)
    number(text.bytesize)
    @bytes << text.b
  end

  # Seven bits at a time, the lowest first.
  def number(number)
    while number >= 0x80
      @bytes << (number & 0x7f | 0x80)
      number >>= 7
    end
    @bytes << number
  end

  def reserve_word = (@bytes << "\0\0\0\0").size - 4
  def set_word(place, value) = @bytes.bytesplice(place, 4, [value].pack("L"))
end
