# Delegators hand a splat to methods that take a fixed number of arguments, until one day it has another length.
class Shelf
  attr_accessor :title

  def initialize = @title = "tools"
end

class Catalogue
  def initialize(shelf, items) = (@shelf, @items = shelf, items)
  def title(...) = @shelf.title(...)
  def rename(*names) = @shelf.send(:title=, *names)
  def empty?(...) = @items.empty?(...)
  def at(*all) = @items.at(*all)
  ruby2_keywords def add(*all) = @items.<<(*all)
end

def outcome
  yield
rescue ArgumentError => error
  error.message
end

catalogue = Catalogue.new(Shelf.new, [3, 4])
# So many receivers keep the delegators from being inlined.
others = Array.new(8) { Class.new(Catalogue).new(Shelf.new, [3, 4]) }
p Array.new(20_000) { |turn| others[turn & 7].then { [it.rename("parts"), it.title, it.empty?, it.at(1), it.add(1)[2]] } }.uniq
p outcome { catalogue.title(1) }, outcome { catalogue.title(short: true) }, catalogue.title(**{})
p outcome { catalogue.rename }, outcome { catalogue.rename("a", "b") }, catalogue.rename({ a: 1 }), catalogue.title
p outcome { catalogue.empty?(1) }, outcome { catalogue.at }, outcome { catalogue.at(0, 1) }, catalogue.at(0)
p catalogue.add(by: 1).map { Hash === it ? Hash.ruby2_keywords_hash?(it) : it }
