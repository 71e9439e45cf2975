# defines: Ractor

# A Ractor is a group of threads that may touch only shareable objects outside itself.
class Ractor
  class Error < RuntimeError; end
  class IsolationError < Error; end
  class MovedError < Error; end
  class UnsafeError < Error; end
  class ClosedError < StopIteration; end

  class RemoteError < Error
    attr_reader :ractor
  end

  class MovedObject < BasicObject
    def method_missing(*) = ::Kernel.raise(MovedError, "can not send any methods to a moved object")

    alias ! method_missing
    alias == method_missing
    alias != method_missing
    alias __id__ method_missing
    alias equal? method_missing
    alias instance_eval method_missing
    alias instance_exec method_missing
    alias __send__ method_missing
  end

  # A queue that any Ractor may send to, and only the one that made it may receive from.
  class Port
    def initialize = belong_to(Ractor.current)

    def send(object, move: false)
      raise ClosedError, "The port was already closed" if closed?
      deliver(Primitive::Ractors.transfer(object, MovedObject, move))
    end
    alias << send

    def receive = Primitive::Ractors.receive([self])[1]
    def closed? = @__state[:closed] || @__owner.ended?
    def inspect = "#<Ractor::Port to:##{@__owner.number} id:#{@__number}>"

    def close
      raise Error, "closing port by other ractors is not allowed" unless own?
      @__state[:closed] = true
      wake_receivers
    end

    internal

    def belong_to(owner)
      @__owner, @__number, @__shareable = owner, owner.next_port_number, true
      @__messages, @__receivers, @__state = [], [], { closed: false }
      freeze
    end

    def messages = @__messages

    # A Queue for each thread that waits.
    def receivers = @__receivers

    def own? = @__owner.equal?(Ractor.current)

    def deliver(message)
      @__messages << message
      wake_receivers
    end

    def wake_receivers
      @__receivers.pop << true until @__receivers.empty?
      self
    end
  end

  def self.new(*args, name: nil, &block)
    raise ArgumentError, "must be called with a block" unless block
    place = Kernel.caller_locations(1, 1)&.first
    ractor = allocate.prepare(Primitive::Ractors.checked_name(name), place && "#{place.path}:#{place.lineno}")
    Primitive::Ractors.warn_once
    body = Primitive::Ractors.isolate(block, ractor)
    ractor.start(body, args.map { |argument| Primitive::Ractors.transfer(argument, MovedObject, false) })
  end

  def self.current = Primitive::Ractors.current || MAIN
  def self.main = MAIN
  def self.main? = Primitive::Ractors.current.nil?
  def self.count = LIVING.size + 1
  def self.[](sym) = Ractor.current[sym]
  def self.shareable?(obj) = Primitive::Ractors.shareable?(obj)
  def self.receive = Ractor.current.default_port.receive
  def self.recv = Ractor.receive

  def self.[]=(sym, val)
    Ractor.current[sym] = val
  end

  def self.store_if_absent(sym)
    storage, key = Ractor.current.storage, Primitive.to_symbol(sym)
    storage.fetch(key) { Ractor.current.storage_lock.synchronize { storage.fetch(key) { storage[key] = yield nil } } }
  end

  def self.make_shareable(obj, copy: false)
    Primitive::Ractors.make_shareable(copy ? Primitive::Ractors.transfer(obj, MovedObject, false) : obj)
  end

  def self.shareable_proc(**options, &block) = Primitive::Ractors.shareable_block(block, false, **options)
  def self.shareable_lambda(**options, &block) = Primitive::Ractors.shareable_block(block, true, **options)

  def self.select(*ports)
    raise ArgumentError, "specify at least one Ractor::Port or Ractor" if ports.empty?
    monitored = {}.compare_by_identity
    sources = ports.map do |source|
      next source if Port === source
      raise ArgumentError, "should be Ractor::Port or Ractor" unless Ractor === source
      Port.new.tap { |port| (monitored[port] = source).monitor(port) }
    end
    port, message = Primitive::Ractors.receive(sources)
    (ractor = monitored[port]) ? [ractor, ractor.value] : [port, message]
  ensure
    monitored&.each_pair { |monitor, source| source.unmonitor(monitor) }
  end

  def name = @__name
  def default_port = @__port
  def close = @__port.close

  def send(...)
    @__port.send(...)
    self
  end
  alias << send

  def [](sym)
    raise "Cannot get ractor local storage for non-current ractor" unless equal?(Ractor.current)
    storage[Primitive.to_symbol(sym)]
  end

  def []=(sym, val)
    raise "Cannot set ractor local storage for non-current ractor" unless equal?(Ractor.current)
    storage[Primitive.to_symbol(sym)] = val
  end

  def monitor(port)
    raise TypeError, "Not a Ractor::Port object" unless Port === port
    ended? ? port.deliver(@__state[:ending]) : @__monitors << port
    !ended?
  end

  def unmonitor(port)
    @__monitors.reject! { |monitor| monitor.equal?(port) }
    self
  end

  def join
    monitor(port = Port.new)
    return self if port.receive == :exited
    error = RemoteError.new("thrown by remote Ractor.")
    error.instance_variable_set(:@ractor, self)
    raise error, cause: @__state[:result]
  ensure
    unmonitor(port)
  end

  def value
    join
    successor = @__state[:successor] ||= Ractor.current
    raise Error, "Only the successor ractor can take a value" unless successor.equal?(Ractor.current)
    @__state[:result]
  end

  def inspect
    status = ended? ? "terminated" : @__state[:thread]&.stop? ? "blocking" : "running"
    "#<Ractor:##{[@__number, @__name, @__place, status].compact.join(" ")}>"
  end
  alias to_s inspect

  private

  def receive = @__port.receive
  alias recv receive

  internal

  LIVING = {}.compare_by_identity

  def prepare(name, place)
    @__name, @__place, @__number, @__shareable = name, place, Primitive::Ractors.next_number, true
    @__state, @__storage, @__storage_lock, @__monitors = { ports: 0 }, {}, Thread::Mutex.new, []
    @__port = Port.allocate.belong_to(self)
    freeze
  end

  def number = @__number
  def storage = @__storage
  def storage_lock = @__storage_lock
  def next_port_number = (@__state[:ports] += 1) - 1
  def ended? = @__state.key?(:ending)

  def start(body, arguments)
    LIVING[self] = true
    @__state[:thread] = Thread.start { run(body, arguments) }
    Primitive::Ractors.confine(@__state[:thread], self, STDIN, STDOUT, STDERR)
    self
  end

  def run(body, arguments)
    ending = :exited
    @__state[:result] = body.call(*arguments)
  rescue Exception => error
    ending, @__state[:result] = :aborted, error
    Primitive::Threads.report(Thread.current, error) unless SystemExit === error
  ensure
    Thread.list.each { |thread| thread.kill unless thread.equal?(Thread.current) }
    LIVING.delete(self)
    @__state[:ending] = ending
    @__monitors.each { |port| port.deliver(ending) unless port.closed? }
  end
end

module Primitive::Ractors
  def self.fail(name, message) = Kernel.raise(Ractor.const_get(name), message)
  def self.refuse(message) = Kernel.raise(Ractor::IsolationError, message)
  def self.next_number = @__count = (@__count || 0) + 1

  def self.warn_once
    is_first, @__has_warned = !@__has_warned, true
    return unless is_first && Warning[:experimental]
    message = "Ractor API is experimental and may change in future versions of Ruby."
    Primitive::Warnings.warn(message, :experimental)
  end

  def self.checked_name(name)
    return if nil.equal?(name)
    name = Primitive.to_str(name)
    raise ArgumentError, "ASCII incompatible encoding (#{name.encoding})" unless name.encoding.ascii_compatible?
    raise ArgumentError, "string contains null byte" if name.include?("\0")
    name.dup.freeze
  end

  def self.shareable_block(block, is_lambda, **options)
    raise ArgumentError, "tried to create Proc object without a block" unless block
    unknown = options.keys - [:self]
    raise ArgumentError, "unknown keyword: #{Primitive.inspect(unknown[0])}" unless unknown.empty?
    shareable_proc(block, options[:self], is_lambda)
  end

  # The first of the ports that has a message, with that message.
  def self.receive(ports)
    raise Ractor::Error, "only allowed from the creator Ractor of this port" unless ports.all? { |port| port.own? }
    until (ready = ports.find { |port| !port.messages.empty? || port.closed? })
      wait_for(ports)
    end
    ready.messages.empty? ? raise(Ractor::ClosedError, "The port was already closed") : [ready, ready.messages.shift]
  end

  def self.wait_for(ports)
    bell = Thread::Queue.new
    ports.each { |port| port.receivers << bell }
    bell.pop if ports.all? { |port| port.messages.empty? && !port.closed? }
  ensure
    ports.each { |port| port.receivers.reject! { |receiver| receiver.equal?(bell) } }
  end
end

class Ractor
  internal

  MAIN = allocate.prepare(nil, nil)
end
