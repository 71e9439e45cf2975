module Fuzz
  # Simplifies a program for as long as two engines disagree about it.
  class Shrinker
    # Candidates tried by one pair of processes.
    BATCH = 8
    # An edit that leads to this has broken the program.
    BROKEN = /^(died: |uncaught |\[NameError)/

    def initialize(program, reference, suspect)
      @program = program
      @engines = [reference, suspect]
    end

    def shrink
      nil while sweep
      @program
    end

    private

    # Tries each edit once, outermost first, and says whether any was kept.
    def sweep
      before = @program.to_s.size
      pending = edits
      until pending.empty?
        tried = pending.shift(BATCH)
        expected, actual = @engines.map { |engine| engine.run(tried.map { source_with(*it) }) }
        kept = tried.each_index.find { expected[it] != actual[it] && !expected[it].match?(BROKEN) } or next
        node, parts = tried[kept]
        node.parts = parts
        alive = @program.descendants.to_set
        pending = (tried.drop(kept + 1) + pending).select { |other, _| other != node && alive.include?(other) }
      end
      @program.to_s.size < before
    end

    def edits
      @program.descendants.flat_map do |node|
        size = node.to_s.size
        replacements(node).select { it.join.size < size }.uniq(&:join).map { [node, it] }
      end
    end

    def replacements(node)
      return [[]] if node.kind == "body" || (node.kind == "statement" && node.parts.last == "\n")
      leaves = Grammar::TEMPLATES["#{node.kind}_leaf"] or return []
      [leaves.first.pieces, *node.descendants.select { it.kind == node.kind }.first(4).map(&:parts)]
    end

    def source_with(node, parts)
      original, node.parts = node.parts, parts
      @program.to_s
    ensure
      node.parts = original
    end
  end
end
