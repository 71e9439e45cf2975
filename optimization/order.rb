# Rewrites functions.order, by watching the release build that runs this script under Valgrind.
# The system maps an executable 64 KiB at a time, so a program is smallest if the functions that it runs lie together.
require "etc"
require "tmpdir"

TANCHO = File.readlink("/proc/self/exe")
LIBRARIES = "#{__dir__}/libraries.rb"
SECONDS_PER_RUN = 10
TESTS_PER_SAMPLE = 3

def functions_run_by(arguments)
  Dir.mktmpdir do |folder|
    valgrind = %W[valgrind --tool=cachegrind --cache-sim=no --demangle=no --cachegrind-out-file=#{folder}/%p]
    start = File.dirname(arguments.last)
    system("timeout", "-k5", SECONDS_PER_RUN.to_s, *valgrind, TANCHO, *arguments, chdir: start, %i[in out err] => File::NULL)
    Dir["#{folder}/*"].flat_map { File.read(it).scan(/^fn=(.*)/) }.flatten.uniq
  end
end

# The most widely used come first, and those of the same runs are neighbours.
def rank(runs)
  waiting, users = Queue.new(runs.each_with_index).close, Hash.new { |all, function| all[function] = [] }
  workers = Array.new(Etc.nprocessors) do
    Thread.new do
      while waiting.pop in [arguments, index]
        functions_run_by(arguments).each { users[it] << index }
      end
    end
  end
  workers.each(&:join)
  users.sort_by { |function, indexes| [-indexes.size, indexes.sort, function] }.map(&:first)
end

jobs = IO.popen([TANCHO, LIBRARIES], &:readlines).map { [LIBRARIES, it.chomp] }
# These fill the cache of compiled code, which most runs then read.
jobs.each { system(TANCHO, *it, exception: true) }
tests = Dir["#{__dir__}/../tests/ruby/**/*.out"].each_slice(TESTS_PER_SAMPLE).map { [it.first.sub(/out\z/, "rb")] }
compiled = jobs + tests.select { it.first.match?(%r{/(jit|programs)/}) }

tiers = [[%w[-e nil]], jobs.map { ["--disable-jit", *it] }, tests.map { ["--disable-jit", *it] }, compiled.map { ["--jit-sync", "--jit-threshold=20", *it] }]
own = IO.popen(["nm", "--defined-only", "--format=just-symbols", TANCHO]) { it.readlines(chomp: true) }
functions = tiers.flat_map { rank(it) }
# Valgrind cannot name the parts that the compiler has split off as cold. Some do run, so they get the same order.
split_off = functions.map { "#{it}.cold" }
File.write("#{__dir__}/functions.order", ((functions + split_off) & own).map { "#{it}\n" }.join)
