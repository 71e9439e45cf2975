require_relative "../support/isolation"
require_relative "libraries"
require_relative "outcome"
require_relative "system"

module Sweep
  # One call, as source code.
  Call = Struct.new(:receiver, :name, :arguments, :keyword, :block, :uses_files) do
    def self.value_of(source) = (@makers ||= {})[source].then { it || @makers[source] = eval("-> { (#{source}) }") }.call

    # What the call gave or raised, and the receiver after it.
    def perform
      Folder.reset if uses_files
      Meddler.watch(nil)
      srand(1)
      this = Call.value_of(receiver)
      values = arguments.map { Call.value_of(it) }
      options = keyword ? { keyword => values.pop } : {}
      Meddler.watch(this)
      result = this.__send__(name, *values, **options, &(Call.value_of(block) if block))
      # An assignment does not give what its method returns.
      result = nil if name.match?(/[\w\]]=\z/)
      "#{Outcome.of_value(result, is_description: name.match?(/inspect|to_s\z|message/))}, leaving #{Outcome.of_value(this)}"
    rescue Exception => error
      Outcome.of_error(error)
    end

    def to_s
      listed = arguments.map { "(#{it})" }
      listed << "#{keyword}: #{listed.pop}" if keyword
      "r = (#{receiver}); Meddler.watch(r); r.__send__(#{[name.inspect, *listed, *("&#{block}" if block)].join(", ")})"
    end
  end

  # Yields in a new, empty working directory.
  def self.in_scratch_folder
    $VERBOSE = nil
    Meddler.watch(nil)
    (ARGUMENTS.flatten + BLOCKS).each { Call.value_of(it) }
    Dir.mkdir(root = File.join(ENV.fetch("TMPDIR", "/tmp"), "tancho-sweep-#{$$}"))
    Dir.mkdir("#{root}/work")
    Dir.chdir("#{root}/work")
    yield
  ensure
    Folder.empty(root)
    Dir.rmdir(root)
  end

  Crash = Data.define(:complaint)

  # The outcome of each call, or a Crash.
  def self.outcomes(calls)
    outcomes = []
    File.open("../outcomes", "a+b") do |log|
      until outcomes.size == calls.size
        log.truncate(0)
        index, complaint = Isolation.first_failure(calls.drop(outcomes.size)) { log.syswrite(it.perform.b.dump + "\n") }
        outcomes.concat(log.tap(&:rewind).each_line(chomp: true).map(&:undump))
        outcomes << Crash.new(complaint) if index
      end
    end
    outcomes
  end
end
