# Renders a small dialect of Markdown as HTML, with a table of contents.

module Inline
  ESCAPES = { "&" => "&amp;", "<" => "&lt;", ">" => "&gt;", '"' => "&quot;" }.freeze

  def self.render(text)
    text.gsub(/[&<>"]/, ESCAPES)
        .gsub(/`([^`]+)`/, '<code>\1</code>')
        .gsub(/\*\*(.+?)\*\*/, '<strong>\1</strong>')
        .gsub(/\*(.+?)\*/, '<em>\1</em>')
        .gsub(/\[([^\]]+)\]\(([^)]+)\)/) { %(<a href="#{$2}">#{$1}</a>) }
  end
end

class Document
  Heading = Struct.new(:level, :title) do
    def anchor = title.downcase.gsub(/[^a-z0-9]+/, "-").delete_suffix("-")
  end

  def initialize(text)
    @blocks = text.split(/\n{2,}/).map { |block| block.lines(chomp: true) }
    @headings = []
  end

  def to_html
    body = @blocks.map { |lines| render(lines) }
    [contents, *body].join("\n")
  end

  private

  def render(lines)
    case lines.first
    when /\A(#+) (.*)/ then heading(Heading.new($1.size, $2.strip))
    when /\A- / then tag(:ul, lines.map { |line| tag(:li, Inline.render(line.delete_prefix("- "))) }.join)
    when /\A> / then tag(:blockquote, render(lines.map { |line| line[2..] }))
    when /\A\|/ then table(lines)
    else tag(:p, Inline.render(lines.join(" ")))
    end
  end

  def heading(entry)
    @headings << entry
    tag("h#{entry.level}", Inline.render(entry.title), id: entry.anchor)
  end

  def table(lines)
    rows = lines.each_with_index.map do |line, index|
      cells = line.split("|").drop(1).map(&:strip)
      tag(:tr, cells.map { |cell| tag(index.zero? ? :th : :td, Inline.render(cell)) }.join)
    end
    tag(:table, rows.join, class: "data")
  end

  def contents
    tag(:nav, @headings.map { |entry| tag(:a, entry.title, href: "##{entry.anchor}") }.join)
  end

  def tag(name, content, **attributes)
    "<#{name}#{attributes.map { |key, value| %( #{key}="#{value}") }.join}>#{content}</#{name}>"
  end
end

class Author
  WORDS = %w[crane marsh winter reed feather river dance snow north island flock wing nest call dawn field].freeze

  def initialize(seed)
    @random = Random.new(seed)
  end

  def article = Array.new(40) { block }.join("\n\n")

  private

  def word = WORDS[@random.rand(WORDS.size)]

  def phrase(length)
    words = Array.new(length) do
      case @random.rand(20)
      when 0 then "**#{word}**"
      when 1 then "*#{word}*"
      when 2 then "`#{word} < #{word}`"
      when 3 then "[#{word}](/#{word})"
      else word
      end
    end
    words.join(" ").capitalize
  end

  def block
    case @random.rand(8)
    when 0 then "#{"#" * @random.rand(1..3)} #{word.capitalize} and #{word}"
    when 1 then Array.new(4) { "- #{phrase(5)}" }.join("\n")
    when 2 then Array.new(2) { "> #{phrase(9)}" }.join("\n")
    when 3 then Array.new(4) { "| #{Array.new(3) { phrase(2) }.join(" | ")} |" }.join("\n")
    else Array.new(3) { "#{phrase(12)}." }.join("\n")
    end
  end
end

articles = Array.new(60) { |seed| Author.new(seed).article }
pages = 15.times.flat_map { articles.map { |article| Document.new(article).to_html } }
puts pages.first[0, 400]
puts "#{pages.size} pages, #{pages.sum(&:bytesize)} bytes"
p pages.first(60).flat_map { |page| page.scan(/<(\w+)/).flatten }.tally.sort.to_h
