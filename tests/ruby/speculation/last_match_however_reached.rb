# `$~` and `$_` are there for a method that does not name them, from its first call to long after it is hot.
require "stringio"

class << Regexp
  alias latest last_match
end
eval "alias $found $~; alias $read $_"

def group_of(&block) = block.binding.eval("$1")

def by_alias(text) = text =~ /(b+)/ && Regexp.latest(1)
def by_computed_name(text) = text[/(b+)/] && Regexp.public_send(%w[last match].join("_"), 1)
def by_method_object(text) = text.sub(/(b+)/, "") && Regexp.method(%w[last match].join("_")).call(1)
def by_block_binding(text) = /(b+)/ === text && group_of {}
def by_global_alias(text) = text.start_with?(/a(b+)/) && $found[1]
def by_line_alias(text) = StringIO.new(text).gets && $read
def in_block(text) = text.gsub(/b+/) { Regexp.latest(0).size }
def after_block(text) = [text].each { it =~ /(b+)/ } && Regexp.latest(1)
def in_lambda(text) = text =~ /(b+)/ && -> { $1 }
def through_grep(text) = [text].grep(/(b+)/) { Regexp.latest(1) }
def own(text) = text =~ /(a)/ && by_alias(text) && $1
def fresh(text) = [$~, text =~ /a/]

READERS = %i[
  by_alias by_computed_name by_method_object by_block_binding by_global_alias by_line_alias in_block after_block
  through_grep own fresh
]
READERS.each { |name| p [name, Array.new(1500) { send(name, "abbc") }.tally] }
p Array.new(1500) { |n| in_lambda("abbc").then { |later| n < 1400 ? later.call : [later].dup.first.call } }.tally

# Each of these gets hot before its first match.
def late(text, pattern) = text[pattern] && Regexp.latest(0)
def late_in_block(text, pattern) = [text].map { it[pattern] } && Regexp.latest(0)
def late_for_block(text, pattern) = text.each_line.map { |line| line.send(*pattern) { Regexp.latest(0).upcase } }.first

def late_in_loop(text, patterns)
  turn = 0
  seen = []
  while turn < patterns.size
    text[patterns[turn]]
    seen << Regexp.latest(0)
    turn += 1
  end
  seen.tally
end

def late_and_raising(text, pattern)
  text.slice!(pattern)
rescue FrozenError
  text[pattern]
  Regexp.latest(0)
end

PATTERNS = [0] * 3000 + [/b+/, 0, /z/, /c/]
%i[late late_in_block late_and_raising].each { |name| p PATTERNS.map { send(name, "abbc".freeze, it) }.tally }
p ([[:center, 1]] * 3000 + [[:sub, /b+/]]).map { late_for_block("abbc", it) }.tally
p late_in_loop("abbc", PATTERNS)

def recursive(depth) = depth.to_s =~ /\d+/ && (depth > 0 ? recursive(depth - 1) : []) + [$&]
p Array.new(1000) { recursive(3) }.tally

def flips(list) = list.select { true if (it == 2)..(it == 4) }
p Array.new(1000) { flips([1, 2, 3, 4, 5, 2]) }.tally
