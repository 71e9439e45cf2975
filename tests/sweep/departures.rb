module Sweep
  # Where Tancho does not follow CRuby. Each pair matches a method's label, and then "CALL ours OUTCOME theirs OUTCOME".
  module Departures
    BROKEN_TEXT = /\\x(81|82|8f)"/
    WIDE_TEXT = /UTF-(7|16)/
    HUGE_COUNT = /2\*\*(3[12]|6\d)|1e18|0x110000/
    ONLY_WE_REFUSE = / ours raised (TypeError|ArgumentError|RangeError|Zlib::Error).* theirs (?!raised)/m
    BOTH_REFUSE = / ours (raised|\[Enumerator[\w:]*, [A-Z]).* theirs (raised|\[Enumerator[\w:]*, [A-Z])/m

    CRUBY_FAILS_ON_A_SOUND_CALL = [
      [/\AEnumerator::(Chain|Product)#(each_)?with_/, /theirs .*(wrong argument type|\[Enumerator, TypeError)/],
      [/#slice_before/, /\(nil\).*NoMethodError/],
      [/\A(Addrinfo|Dir|Fiber|Enumerator::ArithmeticSequence)#dup/, //],
      [/#(min_by|max_by|each_cons|each_slice)\z/, /#{HUGE_COUNT}.*theirs \[Enumerator, ArgumentError/],
      [/\AFile#each_byte/, /EBADF/]
    ].freeze

    CRUBY_GIVES_A_WRONG_VALUE = [
      [/\AString#(chop!?|(each_)?grapheme_clusters?)\z/, BROKEN_TEXT],
      [/\AEnumerator::ArithmeticSequence#(each_)?with_index/, /&proc/],
      [/\AUnboundMethod#bind\z/, /#<Kernel:>/],
      [/#detailed_message/, /\\e\[1m/],
      [/\ASet#(filter!|select!|keep_if)/, /it << it/],
      [/\ATime#-/, /10\*\*25/],
      [/\ADate(Time)?[#.]/, /1e18/],
      [/\ADateTime#new_offset/, /-1_0\.5e/],
      [/\ARow#/, /offset -1 too small/],
      [/\ARegexp\.union/, /UTF-16LE/],
      [/\AStringScanner#charpos/, /string\.clear/],
      [/\AZlib::GzipReader#each(_line)?\z/, /__send__\(:\w+, /],
      [/\AZlib::GzipReader#/, /\\xC3\\xA9\\nb\\n\\nc"/]
    ].freeze

    # Mostly where it has no work to do.
    CRUBY_OVERLOOKS_A_FAULT = [
      /\AFiber\.new|\AFile\.identical\?|\AEnumerator::Lazy\.new|\A(Proc|Method)#<</,
      /\ARange#last|\AThread#pending_interrupt\?|\AString#(delete|lines|each_line)\z|#set_encoding\z/,
      /\AStringIO#(read_nonblock|ungetc)|\AStringScanner#(check|exist|match|scan|search|skip)/,
      /\AJSON::Ext::Generator::State#(depth|max_nesting|as_json)=/,
      /\AZlib::(Deflate|Inflate)#(avail_in|flush_next_)|\AZlib::Gzip(Writer\.new|Reader#read\z)/
    ].map { [it, ONLY_WE_REFUSE] }.freeze

    TANCHO_OVERLOOKS_A_FAULT = [
      [/#attr(_reader|_writer|_accessor)?\z|\ABinding#local_variable|\AString#scrub/, WIDE_TEXT],
      [/\A(Range#===|Set#delete)\z/, /BasicObject/],
      [/State#buffer_initial_length=/, /\(nil\)/],
      [/\AStringIO#reopen/, /can't convert Hash/],
      [/\AEncoding::Converter#putback/, /negative string size/]
    ].freeze

    ANOTHER_ERROR = [
      [//, /ours raised ArgumentError: wrong number of arguments \(given 0.*theirs raised/],
      [/\A(Dir\.empty\?|Pathname#(delete|unlink|mkdir|rmdir)|(Pathname#|File\.)real(dir)?path)\z/, /ours raised (Errno::\w+).*theirs raised \1/m],
      [//, /ours (raised |\[Enumerator::Lazy, )(Range|FloatDomain)Error.*theirs (raised |\[Enumerator::Lazy, )(Range|FloatDomain)Error/],
      [/\ADate(Time)?(#(step|upto|downto)\z|\._)/, BOTH_REFUSE],
      [/[#.](l?chmod|umask)\z|\AFiber\.new|#(setsockopt|recv_io|sysread|define_singleton_method|public_method)\z/, BOTH_REFUSE],
      [/\A(MatchData#values_at|Numeric#step|Random#marshal_load|Range#sum|SystemCallError\.new|Zlib\.gunzip)\z/, BOTH_REFUSE],
      [/\AMatchData#/, /ours raised IndexError.*theirs raised ArgumentError: string contains null/],
      [/\A(String#(match|encode|unicode_normalize[d?!]*)|Encoding::Converter#replacement=)\z/, BOTH_REFUSE]
    ].freeze

    ANOTHER_VALUE = [
      [/\AMath\.cbrt/, /ours -?\d/],
      [/#fdiv\z/, /-0\.0[+-]/],
      [/\A(Kernel\.String|ERB::Escape\.html_escape)\z/, /ours "#(<|&lt;)(Class|Module):/],
      [/\AFile\.realdirpath/, /in ASCII-8BIT/],
      [/\A(File|IO)#each_cons/, /theirs \[Enumerator, \[\]\], leaving open at 0/],
      [/\AObjectSpace::WeakMap#/, /theirs .*#<(Integer|Float):>/],
      [/#strftime/, /%9999999999c/]
    ].freeze

    ALL = [
      *CRUBY_FAILS_ON_A_SOUND_CALL, *CRUBY_GIVES_A_WRONG_VALUE, *CRUBY_OVERLOOKS_A_FAULT, *TANCHO_OVERLOOKS_A_FAULT,
      *ANOTHER_ERROR, *ANOTHER_VALUE
    ].freeze

    def self.include?(label, call, ours, theirs)
      text = "#{call.to_s.b} ours #{ours.b} theirs #{theirs.b}"
      ALL.any? { |labels, pattern| label.match?(labels) && text.match?(pattern) }
    end
  end
end
