# Calls each core method until it is hot, then with other values, and prints what it gives. See docs/testing.md.
class Token
  include Comparable
  attr_reader :rank

  def initialize(rank) = @rank = rank
  def <=>(other) = Token === other ? rank <=> other.rank : nil
  def +(other) = Token.new(rank + 1)
  def coerce(number) = [number, rank]
  def to_int = rank
  def to_s = "token #{rank}"
  def inspect = "#<#{self}>"
  def hash = rank % 2
  def eql?(other) = self == other
  def succ = Token.new(rank + 1)
  def size = -rank
end

module Overriding
  def to_s = "overridden"
  def size = 1
  def first(*) = :overridden
  def [](*) = :overridden
  def ==(other) = true
end

TOKENS = Array.new(5) { Class.new(Token).new(it) }.freeze
Pair = Struct.new(:left, :right)
Span = Data.define(:from, :to)
OwnArray, OwnHash, OwnString = [Array, Hash, String].map { Class.new(it) { include Overriding } }

# Each is evaluated afresh for a call, which may change it. The first of a class is the one to get hot on.
RECEIVERS = {
  Array => ["[3, 1, 2]", "[]", "[2.5, 1, 1 << 70]", "TOKENS.dup", "[[1, 2], [3, [4]]]", "%w[b a b]", "[nil, :a, 'b', 1, *TOKENS]",
            "[1, 2].freeze", "OwnArray[2, 1]", "(1..40).to_a.drop(20)"],
  Hash => ["{ a: 1, 1 => 2 }", "{}", "Hash.new { |_, key| [key] }", "TOKENS.zip(TOKENS).to_h", "{ 'a' => [1, 2] }.compare_by_identity",
           "(0..20).to_h { [it, it] }", "{ a: 1 }.freeze", "OwnHash[1, 2]"],
  String => ["+'a b,1'", "+''", "+'é日 a'", "\"\\xFFa\".dup", "'é'.b", "'ab'.encode('UTF-16LE')", "'ab'.freeze", "OwnString.new('ab')",
             "('abc ' * 20)[2..]"],
  Integer => %w[3 0 -2 9 1], Float => %w[2.5 0.0 -0.0 -3.5 1e-300], Symbol => %w[:a :"" :é],
  Range => ["1..4", "3...3", "4..1", "-2...2", "'a'..'c'", "TOKENS[0]..TOKENS[3]", "(1 << 62) - 2..(1 << 62) + 1"],
  Set => ["Set[3, 1]", "Set[]", "TOKENS.to_set", "Set[1].freeze"], Pair => ["Pair.new(1, 2)", "Pair.new(TOKENS[1])"],
  Span => ["Span.new(1, 2)", "Span.new(nil, TOKENS[1])"],
  Enumerator => ["[3, 1, 2].each", "[3, 1].each_with_index", "{ a: 1 }.each", "TOKENS.map", "3.times", "[1, 2].lazy"],
  Object => ["TOKENS[1]", "nil", "true", "1", "2.5", ":a", "+'a'", "[1]", "TOKENS[2]", "TOKENS[3]"]
}.freeze
ARGUMENTS = ["1", "0", "-1", "2", "7", "2.5", "nil", ":a", ":+", "+'a'", "'é'", "/a|(b)/", "[1, 2]", "[]", "{ a: 2 }", "1..2", "TOKENS[1]",
             "Integer"].freeze
BLOCKS = ["", " { |item| log << item; item }", " { |left, right| log << [left, right]; right }", " { |*all| log << all; log.size.odd? }",
          " { log << it; break :left if log.size == 2; 1 }", "&:to_s", "&:size", "&:succ", "&:+", "&->(item) { item }"].freeze
# These depend on chance or on addresses, never end, or act on the process.
LEFT_OUT = %i[sample shuffle shuffle! hash object_id __id__ cycle step permutation repeated_permutation repeated_combination
              combination display crypt freeze extend define_singleton_method
              instance_eval instance_exec methods public_methods private_methods protected_methods singleton_methods].freeze
WARM_TURNS = 12
OTHER_TURNS = 30
MOST_YIELDS = 200

class Log < Array
  def <<(item) = size < MOST_YIELDS ? super : raise("endless")
end

MAKERS = Hash.new { |all, source| all[source] = eval("-> { #{source} }") }

def compile(name, count, block)
  arguments = [*%w[first second].first(count), *(block if block.start_with?("&"))].join(", ")
  call = name.match?(/[\w\]]=\z/) ? "send(:#{name}, #{arguments})" : "#{name}(#{arguments})"
  Class.new { class_eval "def run(log, receiver, first = 0, second = 0) = receiver.#{call}#{block unless block.start_with?("&")}" }.new
end

def outcome(caller, sources)
  log, values = Log.new, sources.map { MAKERS[it].call }
  result = begin
    caller.run(log, *values)
  rescue StandardError => error
    [error.class, error.message]
  end
  [result, values, log].inspect.b.gsub(/0x\h+/, "")
end

def takes?(method, count)
  kinds = method.parameters.map(&:first)
  count >= kinds.count(:req) && (kinds.include?(:rest) || count <= kinds.count(:req) + kinds.count(:opt))
end

$VERBOSE = nil
combinations = RECEIVERS.keys.flat_map do |owner|
  names = (owner.public_instance_methods - (owner == Object ? [] : Object.instance_methods - %i[== to_s dup]) - LEFT_OUT).sort
  names.product([0, 1, 2], BLOCKS).select { |name, count| takes?(owner.instance_method(name), count) }.map { [owner, *it] }
end
combinations.each_with_index.each_slice(Integer(ARGV.first || 1)) do |((owner, name, count, block), seed), *|
  caller, random = compile(name, count, block), Random.new(seed)
  pick = ->(receivers) { [receivers.sample(random:), *Array.new(count) { ARGUMENTS.sample(random:) }] }
  # Arguments that the method accepts make for a better warm-up.
  usual = Array.new(8) { pick.(RECEIVERS[owner].first(1)) }.min_by { outcome(caller, it).include?("Error") ? 1 : 0 }
  turns = [usual] * WARM_TURNS + Array.new(OTHER_TURNS) { it.even? ? [RECEIVERS[owner].sample(random:), *usual.drop(1)] : pick.(RECEIVERS[owner]) }
  turns.map { [it, outcome(caller, it)] }.uniq.each { |sources, got| puts "#{owner}##{name}#{block} #{sources}: ".b + got }
end
