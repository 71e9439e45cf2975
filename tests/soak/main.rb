# Keeps a server with forked workers busy, and disturbs it. See docs/testing.md.
require_relative "clients"

module Soak
  USAGE = "usage: main.rb REQUESTS PATH,PATH... COMMAND..."
  STEADY_CLIENTS = 4
  ROUNDS = 10
  KILLING_ROUND = 1
  RESTARTING_ROUND = 2
  # The workers of this round are warm, and live to the end.
  SETTLED_ROUND = 5
  MOST_GROWTH = { mib: 16, descriptors: 10 }.freeze

  class Run
    def initialize(requests, paths, command)
      @requests, @paths, @tally, @lock = requests, paths, Hash.new(0), Mutex.new
      @server = IO.popen(command)
      @port = @server.each_line { break $1.to_i if it =~ %r{Listening on http://127\.0\.0\.1:(\d+)} }
      Thread.new { @server.read }
    end

    # What went wrong.
    def faults
      threads = start_clients(Clients.new(@port, @paths))
      rounds = Array.new(ROUNDS) { play_round(it) }
      @is_over = true
      threads.each(&:join)
      puts @tally.sort.map { it.reverse.join(" ") }.join(", ")
      [("wrong answers" if @tally.key?(:wrong)), *growth(rounds[SETTLED_ROUND], rounds.last)].compact
    ensure
      Process.kill(:TERM, @server.pid)
      Process.wait(@server.pid)
    end

    private

    def start_clients(clients)
      keep = ->(&turn) { Thread.new { turn.call until @is_over }.tap { it.abort_on_exception = true } }
      Array.new(STEADY_CLIENTS) { keep.call { clients.steady(100) { count(it) } } } +
        %i[slow vanishing stalling].map { |kind| keep.call { count(clients.send(kind) || :cut_off) } }
    end

    def count(verdict) = @lock.synchronize { @tally[verdict] += 1 }

    def play_round(round)
      replace(workers.first(1)) { Process.kill(:KILL, workers.first) } if round == KILLING_ROUND
      replace(workers) { Process.kill(:USR1, @server.pid) } if round == RESTARTING_ROUND
      goal = @tally[:right] + @requests / ROUNDS
      sleep 0.02 until @tally[:right] >= goal || @tally.key?(:wrong)
      workers.to_h { [it, usage(it)] }.tap { |all| puts "#{@tally[:right]}: #{all.values.join(" ")}" }
    end

    def replace(old)
      count = workers.size
      yield
      sleep 0.02 until (workers - old).size == count
    end

    def workers
      Dir.glob("/proc/#{@server.pid}/task/*/children").flat_map { File.read(it).split.map(&:to_i) }.sort
    rescue Errno::ENOENT, Errno::ESRCH
      retry
    end

    def usage(pid)
      { mib: File.read("/proc/#{pid}/status")[/VmRSS:\s*(\d+)/, 1].to_i / 1024, descriptors: Dir.children("/proc/#{pid}/fd").size }
    end

    def growth(settled, last)
      return ["a worker ended by itself"] unless settled.keys == last.keys
      MOST_GROWTH.filter_map { |kind, most| "#{kind} grew" if last.any? { |pid, now| now[kind] - settled[pid][kind] > most } }
    end
  end

  def self.main(requests = nil, paths = nil, *command)
    abort USAGE if command.empty?
    $stdout.sync = true
    faults = Run.new(Integer(requests), paths.split(","), command).faults
    faults << "the server ended with #{$?}" unless $?.success? || $?.termsig == Signal.list["TERM"]
    abort faults.join("\n") if faults.any?
  end
end

Soak.main(*ARGV)
