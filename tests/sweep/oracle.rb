require_relative "call"

module Sweep
  # Another Ruby, which makes the same calls. This file is its program too.
  class Oracle
    # What Ruby leaves to the implementation, to the system, or to chance.
    UNDEFINED_VALUES = /Meddler\.(new|meddle)|\.allocate|caller_locations|"UTF-32BE"/
    UNDEFINED_RESULTS = Regexp.union(
      /[#.](hash|object_id|__\w+|\w*methods|constants|all_symbols|caller\w*|backtrace\w*|full_message|avail_out)\z/,
      /#(initialize\w*|singleton_method_added|const_missing)\z/, /\AEncoding\.(aliases|list|name_list)/,
      /\.(now|new_seed|urandom|mktmpdir|gzip)\z|\ATime\.new/, /(\A(File|Pathname)\S*[#.]([acm]|birth)time|#ino|Stat#inspect)\z/,
      /(#fileno|(IO|File|Socket)#to_i|#sysopen|#get(peer|sock)name)\z/
    )

    def initialize(ruby) = @pipe = IO.popen([ruby, __FILE__], "r+b")

    def self.is_comparable?(label, call)
      !label.match?(UNDEFINED_RESULTS) && [call.receiver, *call.arguments, *call.block].grep(UNDEFINED_VALUES).empty?
    end

    def outcomes(calls)
      Marshal.dump(calls, @pipe)
      Marshal.load(@pipe)
    end

    def close = @pipe.close

    def self.serve
      answers = $stdout.dup.tap { it.sync = true }
      $stdout.reopen(File::NULL)
      Sweep.in_scratch_folder { Marshal.dump(Sweep.outcomes(Marshal.load($stdin.binmode)), answers) until $stdin.eof? }
    end
  end
end

Sweep::Oracle.serve if $0 == __FILE__
