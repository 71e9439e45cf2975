module Fuzz
  # A piece of a generated program. Its parts are strings and other nodes.
  class Node
    attr_reader :kind
    attr_accessor :parts

    def initialize(kind, parts)
      @kind = kind
      @parts = parts
    end

    def to_s = parts.join

    def descendants = parts.grep(Node).flat_map { [it, *it.descendants] }
  end
end
