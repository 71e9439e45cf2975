require "pp"

class Tree
  def initialize(*children) = (@children, @root = children, self)
end

class Words
  def pretty_print(printer)
    printer.group(2, "<", ">") { printer.seplist(%w[one two three four], -> { printer.fill_breakable }) { printer.text it } }
  end
end

puts Tree.new(Tree.new, [1] * 12).pretty_inspect.gsub(/0x\h+/, "")
PP.pp(Words.new, $stdout, 12)
pp [].tap { it << it }, {}.tap { it[:self] = it }
