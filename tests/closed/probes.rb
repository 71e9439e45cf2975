# Calls of the built-in methods, to be made while something that they should not depend on has been replaced.
%w[stringio strscan date bigdecimal zlib digest etc].each { require it }

class Method
  # The tests replace `call` too.
  alias invoke call
end

# `receiver` and `arguments` are lambdas, so that each call gets objects that no earlier one has changed.
Probe = Data.define(:label, :receiver, :name, :arguments, :block)

module Probes
  FOLDER = File.join(ENV.fetch("TMPDIR", "/tmp"), "tancho-closed-#{$$}").tap { Dir.mkdir(it) }
  FILE = File.join(FOLDER, "notes.txt").tap { File.write(it, "first\nsecond\n") }
  at_exit { [File.delete(FILE), Dir.rmdir(FOLDER)] }

  Point = Struct.new(:x, :y)
  Size = Data.define(:width, :height)

  class Countdown
    include Enumerable
    def each = [yield(3), yield(2), yield(1)]
  end

  # Every public method of these is called, with the first few argument lists that it accepts.
  RECEIVERS = [
    -> { [3, 1, 2] }, -> { [[1, 2], [3, 4]] }, -> { { a: 1, b: 2 } }, -> { +"Tancho 42\n" }, -> { :crane }, -> { 12 },
    -> { 2**70 }, -> { 2.5 }, -> { 3r / 4 }, -> { Complex(1, 2) }, -> { 1..4 }, -> { "a".."d" }, -> { Set[1, 2] },
    -> { /a(n)/ }, -> { /a(?<n>n)/.match("Tancho") }, -> { Point.new(1, 2) }, -> { Size.new(1, 2) }, -> { nil },
    -> { true }, -> { Countdown.new }, -> { [1, 2].each }, -> { [1, 2].lazy }, -> { 1.step(7, 2) },
    -> { [1].chain([2]) }, -> { Time.utc(2026, 3, 4, 5, 6, 7) }, -> { Time.new(2026, 3, 4, 5, 6, 7, "+02:00") },
    -> { KeyError.new("lost") }, -> { Errno::ENOENT.new("here") }, -> { proc { |a, b| a } }, -> { Point.new(1, 2).method(:x) },
    -> { Class.new(Point) }, -> { Encoding::UTF_8 }, -> { Random.new(1) }, -> { File.stat(FILE) }, -> { Mutex.new },
    -> { Monitor.new }, -> { Math }, -> { Regexp }, -> { Time }, -> { Integer }, -> { Array }, -> { Hash },
    -> { StringIO.new(+"one\ntwo\n") }, -> { StringScanner.new("Tancho 42") }, -> { Date.new(2026, 3, 4) },
    -> { DateTime.new(2026, 3, 4, 5, 6, 7) }, -> { BigDecimal("1.25") },
  ].freeze

  ARGUMENTS = [
    -> { [] }, -> { [2] }, -> { [+"an"] }, -> { [:a] }, -> { [[1, 2]] }, -> { [1..2] }, -> { [/a/] }, -> { [1.5] },
    -> { [{ a: 1 }] }, -> { [1, 2] }, -> { [+"a", +"b"] }, -> { [/a/, +"b"] },
  ].freeze

  # These never end, write to the terminal, or take the name of a method to call.
  LEFT_OUT = %i[
    cycle step display irb pretty_inspect send __send__ public_send lock sleep wait wait_for_cond instance_eval
    class_eval module_eval timeout= default_external= default_internal= upto downto times
  ].freeze

  # The methods that act on the system, and those that need particular arguments.
  CHOSEN = [
    [Kernel, :system, "true"], [Kernel, :`, "echo hello"], [Kernel, :format, "%5.2f %s %p", 1.5, "a", 2],
    [Kernel, :Integer, "12"], [Kernel, :Float, "1.5"], [Kernel, :Rational, "1/3"], [Kernel, :Complex, "1+2i"],
    [Kernel, :caller], [Kernel, :sleep, 0], [Kernel, :rand, 5], [File, :read, FILE], [File, :readlines, FILE],
    [File, :write, FILE, "first\nsecond\n"], [File, :exist?, FILE], [File, :size, FILE], [File, :mtime, FILE],
    [File, :expand_path, "a/../b"], [File, :realpath, FILE], [File, :join, "a", "b"], [File, :chmod, 0o644, FILE],
    [File, :fnmatch?, "*.rb", "a.rb"], [File, :ftype, FILE], [File, :binread, FILE], [Dir, :glob, "#{FOLDER}/*"],
    [Dir, :children, FOLDER], [Dir, :pwd], [Dir, :empty?, FOLDER], [ENV, :fetch, "NO_SUCH_NAME", "a"], [ENV, :to_h],
    [Process, :clock_gettime, Process::CLOCK_MONOTONIC], [Process, :times], [Signal, :list], [Thread, :list],
    [Thread.current, :inspect], [Marshal, :dump, [1..2, Point.new(1, 2), Set[1], KeyError.new("a"), 1r, Time.at(0)]],
    [Marshal, :load, Marshal.dump([1..2, Point.new(1, 2), Set[1], KeyError.new("a"), 1r, Time.at(0)])],
    [Time, :new, "2026-03-04 05:06:07 +02:00"], [Time.at(0), :strftime, "%c %z"], [Date, :today],
    [Date, :parse, "4 March 2026"], [Date, :strptime, "2026-03-04", "%F"], [Date, :iso8601, "2026-03-04"],
    [Zlib, :deflate, "text"], [Zlib, :gzip, "text"], [Zlib, :gunzip, Zlib.gzip("text")], [Etc, :nprocessors],
    [Digest::SHA256, :hexdigest, "text"], ["é", :encode, "ISO-8859-1"], [[1, "a"], :pack, "Na"],
  ].freeze
  WITH_BLOCKS = [
    [File, :open, FILE], [File, :foreach, FILE], [IO, :pipe], [IO, :popen, ["true"]], [Dir, :each_child, FOLDER],
    [Dir, :open, FOLDER], [1, :step, 5], [1..5, :step, 2], [1, :upto, 3], [3, :times], ["a", :upto, "c"], [[1], :cycle, 2],
  ].freeze

  BLOCK = proc { |item| ($yielded = true) && item }

  def self.all
    chosen = [[CHOSEN, nil], [WITH_BLOCKS, BLOCK]].flat_map do |calls, block|
      calls.map { |receiver, name, *values| Probe.new(label(receiver, name), -> { receiver }, name, -> { values }, block) }
    end
    chosen + RECEIVERS.flat_map { of_receiver(it) }
  end

  def self.label(receiver, name)
    owner = receiver.method(name).owner
    owner.singleton_class? ? "#{owner.attached_object}.#{name}" : "#{owner}##{name}"
  end

  def self.of_receiver(receiver)
    sample = receiver.call
    names = sample.public_methods - LEFT_OUT
    names -= Module === sample && sample.name ? Class.instance_methods : (Countdown === sample ? [] : Object.instance_methods)
    names += %i[inspect to_s dup hash] - names
    names.select { built_in?(sample.method(it)) }.product([nil, BLOCK]).flat_map do |name, block|
      probes = ARGUMENTS.lazy.map { Probe.new(label(sample, name), receiver, name, it, block) }
      probes.select { succeeds?(it) }.first(block ? 1 : 2)
    end
  end

  # The standard library adds methods in Ruby, which depend on what they like.
  def self.built_in?(method) = method.source_location.nil? || method.source_location[0].start_with?("<internal:")

  def self.succeeds?(probe)
    $yielded = false
    probe.receiver.call.__send__(probe.name, *probe.arguments.call, &probe.block)
    $yielded || !probe.block
  rescue StandardError, NotImplementedError
    false
  end
end
