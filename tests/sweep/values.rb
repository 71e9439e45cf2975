require "stringio"
require "strscan"
require_relative "meddler"

Row = Struct.new(:a, :b)
Record = Data.define(:a)

module Sweep
  # Everything is source code, so that a failing call can be printed and run by itself.
  def self.sources(text) = text.split(/\n| \| /).freeze

  # `receivers` are by class, and `functions` by module. A method whose label matches a key of `usual` often gets those
  # arguments, and one that matches `left_out` is not called.
  Family = Data.define(:receivers, :functions, :usual, :left_out)

  INTEGERS = sources(<<~'RUBY')
    0 | 1 | 2 | 3 | -1 | -2 | 37 | 256 | -70 | 0x110000 | 2**31 - 1 | 2**31 | -2**31 | 2**32 | 2**62 - 1 | -2**62
    2**62 | 2**63 - 1 | -2**63 | 2**64 | -10**30
  RUBY
  FLOATS = sources("0.0 | -0.0 | 1.5 | -2.5 | 1e18 | 1e308 | 5e-324 | 0.0 / 0 | 1 / 0.0 | -1 / 0.0")
  STRINGS = sources(<<~'RUBY')
    +"" | +"a" | +"ab\ncd ef\r\n" | "héllo wörld " * 5 | +"\xff\xe3\x81" | "\xe9a\0".b | "aé".encode("UTF-16LE")
    "a\0\0".dup.force_encoding("UTF-32BE") | "\x82\xa0a\x82".dup.force_encoding("Shift_JIS") | ("abc" * 40)[3..]
    "\xa4\xa2\x8f".dup.force_encoding("EUC-JP") | "a".dup.force_encoding("UTF-7") | "\xfe".dup.force_encoding("UTF-16")
    "Zz9".freeze | +"^a-é\\" | +"-1_0.5e99999999999r/0" | +"%*d %2$s %<a>.99999999999f" | +"%9999999999c%-010N%:::z"
    +"a9999999999 @99 X9 U* w" | +"\\k<a>\\9\\" | +"\x04\b[\x04\xff\xff\xff\x7f" | +"UTF-16BE" | +"+99:99" | +"@a"
  RUBY
  ARRAYS = sources(<<~'RUBY')
    [] | [3, 1, 2] | Array.new(40) { it }[2..] | [[1, 2], [3, [4]], []] | [nil, "a", 1.5, :b] | [1].tap { it << it }
    %w[b a].freeze | [0.0 / 0, 2**64, 1r] | Array.new(4) { Meddler.new(:clear) } | Array.new(4) { Meddler.new(:shrink) }
  RUBY
  HASHES = sources(<<~'RUBY')
    {} | { a: 1, "b" => 2 } | (1..20).to_h { [it, it] } | {}.tap { it[it] = it } | { a: 1 }.compare_by_identity
    Hash.new { |hash, _| hash.clear } | { a: 1 }.freeze | { Meddler.new(:collect) => Meddler.new(:clear), 2 => 3 }
  RUBY
  FINITE_RANGES = sources(%q(1..3 | 3...-1 | -2..-1 | "a".."e" | 2**62 - 2..2**62 + 1 | 0.5..2.5 | ..2 | Range.allocate))
  REGEXPS = sources('// | /(?<a>.)(x)?/ | /\b|é+/i | /\xff/n | /(?<=a)\K/ | Regexp.allocate')
  MODULES = sources("Class.new | Module.new | Class.new(String) | Class.allocate | Object.new.singleton_class")
  CALLABLES = sources("proc { |a, b| a } | ->(a, b = 1, *c, d: 2) { a } | :size.to_proc | 1.method(:+).to_proc")
  OTHERS = sources(<<~'RUBY')
    nil | true | false | :a | :size | :"" | :@a | :A | Object.new | BasicObject.new | 1r / 3 | Complex(1, 2) | Time.at(0)
    Encoding::UTF_16LE | Encoding::BINARY | Encoding::ISO_2022_JP | Set[1, 2] | Row.new(1, 2) | [1, 2].each | Comparable
    Integer | 1.method(:+) | Kernel.instance_method(:hash) | Random.new(1) | RuntimeError.new | binding
    -2**63..2**63 - 1 | 2**62.. | 1..2**62 | nil..nil | (1..).step(2) | (9..0).step(-2**62) | Time.allocate
    Meddler.new(:clear) | Meddler.new(:shrink) | Meddler.new(:grow) | Meddler.new(:freeze) | Meddler.new(:reset)
  RUBY
  MEDDLERS = OTHERS.grep(/Meddler/)

  # An argument comes from one of these, chosen first.
  ARGUMENTS = [
    INTEGERS, INTEGERS, INTEGERS.first(6), FLOATS, STRINGS, STRINGS, ARRAYS, HASHES, FINITE_RANGES, REGEXPS,
    MODULES + CALLABLES, OTHERS, OTHERS, MEDDLERS
  ].freeze
  KEYWORDS = %i[
    half exception chomp capacity encoding invalid undef replace offset buffer random by to step in freeze timeout base
    keyword_init fallback xml highlight cause
  ].freeze
  BLOCKS = sources(<<~'RUBY')
    proc { |a| Meddler.step(a) } | proc { Meddler.step(nil) } | proc { |*all| Meddler.step(all) } | proc { break }
    proc { Meddler.meddle(:clear, 1) } | proc { Meddler.meddle(:shrink, -1) } | proc { Meddler.meddle(:grow, "x") }
    proc { Meddler.meddle(:freeze, true) } | proc { Meddler.meddle(:reset, [1, 2]) } | proc { Meddler.meddle(:clear, nil) }
  RUBY

  # The receivers of each class's methods. Those that can be allocated are also tried uninitialised.
  RECEIVERS = {
    Integer => INTEGERS, Float => FLOATS, String => STRINGS, Array => ARRAYS, Hash => HASHES, Range => FINITE_RANGES,
    Regexp => REGEXPS, Module => MODULES, Class => MODULES.grep_v(/Module/), Proc => CALLABLES,
    Object => sources('Object.new | Object.new.freeze | 1 | 2.5 | nil | :a | +"a" | Class.new | proc {} | 1..2'),
    NilClass => ["nil"], TrueClass => ["true"], FalseClass => ["false"],
    Symbol => sources(':a | :"" | :é | "\xff".b.to_sym | "a".encode("UTF-16LE").to_sym'),
    Numeric => ["Class.new(Numeric).new"],
    Rational => sources("0r | -7r / 2 | Rational(2**64, 3) | Rational(1, 10**400)"),
    Complex => sources("0i | Complex(1, -2) | Complex(0.0 / 0, 1 / 0.0) | Complex(2**64, 1r / 3)"),
    Time => sources('Time.at(0, in: "UTC") | Time.at(2**62, 1r / 3, in: "-23:59") | Time.at(-10**25) | Time.at(1.5)'),
    MatchData => sources('/(?<a>.)(?<b>x)?/.match("éa") | //.match("") | /(a)|(b)/.match("b".b)'),
    Set => sources("Set[] | Set[1, [2], Set[3]] | Set.new(1..30) | Set[1].tap { it << it } | Set[1].compare_by_identity"),
    Row => sources("Row.new(1, 2) | Row.new.tap { it.a = it } | Row.new.freeze"), Record => ["Record.new(1)"],
    Enumerator => sources('[1, 2].each | "ab".each_char | Enumerator.new { it << 1 } | [1].each.tap(&:next)'),
    Enumerator::Lazy => ["[1, 2].lazy"], Enumerator::Chain => ["[1].chain([2])"],
    Enumerator::Product => ["Enumerator.product([1], [2])"], Enumerator::Yielder => ["Enumerator::Yielder.new {}"],
    Enumerator::ArithmeticSequence => sources("1.step(9, 2) | (1.0..2.0).step(0.5)"),
    Method => sources("1.method(:+) | Row.new.method(:a=) | [].method(:push)"),
    UnboundMethod => sources("String.instance_method(:size) | Kernel.instance_method(:dup) | Row.instance_method(:a)"),
    Binding => ["proc { |a| binding }.call"], Random => sources("Random.new(1) | Random.new(2**99)"),
    Encoding => sources("Encoding::UTF_8 | Encoding::UTF_7"),
    Encoding::Converter => sources('Encoding::Converter.new("UTF-8", "UTF-16LE") | Encoding::Converter.new("EUC-JP", "UTF-8")'),
    Exception => sources("Exception.new | (1 / 0 rescue $!)"), NameError => ["(1.absent rescue $!)"],
    KeyError => ["KeyError.new"], StopIteration => ["StopIteration.new"], SystemCallError => ["Errno::ENOENT.new"],
    Thread::Backtrace::Location => ["caller_locations(0).first"],
    Fiber => sources("Fiber.new { Fiber.yield } | Fiber.new { Fiber.yield }.tap(&:resume) | Fiber.new {}.tap(&:resume)"),
    Thread => ["Thread.new {}.join"], Mutex => sources("Mutex.new | Mutex.new.lock"),
    Queue => sources("Queue.new([1]) | Queue.new.close"), SizedQueue => ["SizedQueue.new(2) << 1"],
    ObjectSpace::WeakMap => ["ObjectSpace::WeakMap.new"], ObjectSpace::WeakKeyMap => ["ObjectSpace::WeakKeyMap.new"],
    StringIO => sources('StringIO.new(+"é\nb") | StringIO.new.tap { it.pos = 9 } | StringIO.new(+"ab").tap { it.getc; it.string.clear }'),
    StringScanner => sources('StringScanner.new(+"éa b") | StringScanner.new(+"abc").tap { it.scan(/(a)b/); it.string.clear }')
  }.freeze

  # Functions that leave the system alone.
  FUNCTIONS = {
    Kernel => %i[Array Complex Float Hash Integer Rational String caller caller_locations catch throw format rand
                 srand raise lambda proc eval],
    File => %i[basename dirname extname join split fnmatch?],
    Thread => [], Math => Math.singleton_methods, Marshal => %i[dump load], Struct => %i[new], Data => %i[define]
  }.freeze

  # Given a huge number or range, these have to work for hours.
  TIRELESS = Regexp.union(
    /\ASet[#.]/, /Queue[#.](new|initialize)/, /Range#(first|last|min|max)/, /#(\*\*|pow)\z/, /Array#flatten/,
    /(Time|Rational)#(ceil|floor|round|truncate)/, /\AKernel[#.]Array\z/, /#repeated_/, /Enumerator(::Product|\.product)/,
    /\A(IO|File|Pathname)[#.].*(write|truncate|copy_stream)/, /\ADate(Time)?#(step|upto|downto)/
  )
  HUGE = /\*\*|0x110000|1e\d|\.\.\)/

  # Given a timeout, these sit it out.
  WAITING = /Queue#/

  # What is left out waits, prints, or loads files.
  CORE = Family.new(RECEIVERS, FUNCTIONS, {}, /[#.](sleep|stop|display|irb|pp|autoload)\z/)
end
