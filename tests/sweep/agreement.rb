module Sweep
  # Whether two Rubies' outcomes of a call count as the same. docs/testing.md explains each rule.
  module Agreement
    # A call's own error, or that of the first use of the Enumerator which it gave.
    REFUSAL = /\Araised (?<class>[\w:]*\w)(?<message>: .*)?|\A\[Enumerator[\w:]*, (?<class>[A-Z][\w:]*)\]/mn

    # The other Ruby met a limit of its own.
    NO_ANSWER = Regexp.union(
      /\Araised (NoMemoryError|NotImplementedError|ArgumentError: (array size too big|too big size))/,
      /\Araised RangeError: integer -?\d+ too (big|small) to convert to '(unsigned )?int'/
    )
    # Tancho met a limit that docs/compatibility.md states.
    OVER_LIMIT = /\Araised (NoMemoryError|RangeError: shift width too big)/

    UNUSABLE_RECEIVER = /freeze|&:close|"w:UTF-16LE"|string\.clear/
    FOREIGN_TEXT = /\\x[89a-f]|UTF-(7|16|32)/i

    def self.holds?(call, ours, theirs)
      return true if ours == theirs || Crash === theirs || theirs.match?(NO_ANSWER)
      return false if Crash === ours
      ours.match?(OVER_LIMIT) || refusals_agree?(call, REFUSAL.match(ours), REFUSAL.match(theirs))
    end

    def self.refusals_agree?(call, ours, theirs)
      return false unless ours && theirs
      return true if may_have_several_faults?(call)
      has_wording = ours[:message] && theirs[:message] && call.arguments.grep(FOREIGN_TEXT).empty?
      ours[:class] == theirs[:class] && !has_wording
    end

    def self.may_have_several_faults?(call)
      call.keyword || call.arguments.size + (call.receiver.match?(UNUSABLE_RECEIVER) ? 1 : 0) > 1
    end
  end
end
