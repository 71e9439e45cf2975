module Fuzz
  # Templates by kind, read from grammar/*.txt. A "[kind]" line starts a section, and "3* " weights a template.
  # Between backticks stands a hole:
  #
  #   int      something of that kind          =int     a variable of that kind, to assign
  #   +int     a new read-only variable        1, 2     the first or second new variable again
  #   operand  an integer variable or literal
  #   body     statements                      loop     statements that may `break` and `next`
  #   turn     statements that may `break`     closure  statements that may outlive their method
  #   crowded  statements among scores of live variables
  #
  # A template that starts with "?word " is used only where the scope allows `word`.
  module Grammar
    Template = Struct.new(:need, :pieces)

    def self.parse(text)
      need = text[/\A\?(\S+) /, 1]
      Template.new(need, text.sub(/\A\?\S+ /, "").gsub(";; ", "\n").split("`"))
    end

    def self.read(path)
      lines = File.readlines(path, chomp: true).grep_v(/\A(#|\z)/)
      lines.slice_before(/\A\[[a-z_]+\]\z/).to_h do |heading, *rows|
        [heading[1..-2], rows.flat_map { [parse(it.sub(/\A\d+\* /, ""))] * (it[/\A(\d+)\* /, 1] || 1).to_i }]
      end
    end

    TEMPLATES = Dir[File.join(__dir__, "grammar/*.txt")].map { read(it) }.reduce(:merge).freeze
  end
end
