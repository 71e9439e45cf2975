class Thread
  def self.exit = current.kill
  def self.abort_on_exception = Primitive.state.fetch(:thread_aborts, false)
  def self.report_on_exception = Primitive.state.fetch(:thread_reports, true)
  def self.pending_interrupt?(error = nil) = current.pending_interrupt?(error)

  def self.kill(thread)
    raise TypeError, "wrong argument type #{Primitive.type_name(thread)} (expected VM/thread)" unless Thread === thread
    thread.kill
  end

  def self.abort_on_exception=(enabled)
    Primitive.state[:thread_aborts] = enabled ? true : false
  end

  def self.report_on_exception=(enabled)
    Primitive.state[:thread_reports] = enabled ? true : false
  end

  def self.handle_interrupt(mask, &block)
    raise ArgumentError, "block is needed." unless block
    mask = Primitive.to_hash(mask).dup
    raise ArgumentError, "unknown mask signature" unless (mask.values - %i[immediate on_blocking never]).empty?
    Primitive::Threads.with_mask(mask, &block)
  end

  def pending_interrupt?(error = nil)
    pending = Primitive::Threads.pending(self)
    return !pending.empty? if error.nil? || pending.empty?
    Kernel.raise TypeError, "class or module required for rescue clause" unless Module === error
    pending.any?(error)
  end

  def raise(*args, **options)
    return unless alive?
    args = [RuntimeError, ""] if args.empty? && options.empty?
    Primitive::Threads.interrupt(self, Primitive::Exceptions.prepare(*args, **options))
  end

  def run
    wakeup
    Thread.pass
    self
  end

  def abort_on_exception = @__aborts ? true : false
  def report_on_exception = @__reports != false
  def name = @__name
  def group = @__group || ThreadGroup::Default

  def abort_on_exception=(enabled)
    @__aborts = enabled
  end

  def report_on_exception=(enabled)
    @__reports = enabled ? true : false
  end

  def name=(name)
    return @__name = nil if nil.equal?(name)
    name = Primitive.to_str(name)
    Kernel.raise ArgumentError, "ASCII incompatible encoding (#{name.encoding})" unless name.encoding.ascii_compatible?
    Kernel.raise ArgumentError, "string contains null byte" if name.include?("\0")
    Primitive::Threads.set_native_name(self, name)
    @__name = name.dup.freeze
  end

  def key?(name) = Primitive::Fibers.locals(self).key?(Primitive.to_symbol(name))
  def keys = Primitive::Fibers.locals(self).keys

  def fetch(name, default = Primitive.undefined)
    has_default = !Primitive.same?(default, Primitive.undefined)
    Primitive::Warnings.warn("block supersedes default value argument") if has_default && block_given?
    return self[name] if key?(name)
    return yield name if block_given?
    return default if has_default
    Kernel.raise KeyError.new("key not found: #{Primitive.inspect(name)}", receiver: self, key: name)
  end

  def thread_variable_get(name)
    name = Primitive.to_symbol(name)
    @__variables&.[](name)
  end

  def thread_variable_set(name, value)
    Kernel.raise FrozenError.new("can't modify frozen thread locals", receiver: self) if frozen?
    name = Primitive.to_symbol(name)
    @__variables ||= {}
    nil.equal?(value) ? @__variables.delete(name) : @__variables[name] = value
    value
  end

  def thread_variable?(name) = !nil.equal?(thread_variable_get(name))
  def thread_variables = @__variables&.keys || []
  def backtrace(start = 0, count = nil) = Primitive::Threads.locations(self, start, count)&.map(&:to_s)
  def backtrace_locations(start = 0, count = nil) = Primitive::Threads.locations(self, start, count)

  def to_s
    place = Primitive::Fibers.body(Primitive::Threads.fibers(self).first)&.source_location&.first(2)&.join(":")
    state = Primitive::Threads.sleeps_forever?(self) ? "sleep_forever" : status || "dead"
    text = Primitive.default_description(self).chop
    text += "#{@__name ? "@#{@__name}" : ""}#{place ? " #{place}" : ""} #{state}>"
    text.ascii_only? ? text.b : text
  end

  alias inspect to_s
end

class Thread::Queue
  def freeze = raise(TypeError, "cannot freeze #{Primitive.inspect(self)}")
  def marshal_dump = raise(TypeError, "can't dump #{self.class}")
end

class Thread::ConditionVariable
  def marshal_dump = raise(TypeError, "can't dump #{self.class}")
end

module Primitive::Threads
  def self.inherit(thread)
    creator = Thread.current
    group = Primitive.hidden(creator, :"%group")
    raise ThreadError, "can't start a new thread (frozen thread group)" if group&.frozen?
    Primitive.set_hidden(thread, :"%group", group) if group
    thread.report_on_exception = false unless Thread.report_on_exception
  end

  def self.report(thread, exception)
    return unless thread.report_on_exception
    dispatch($stderr).write("#{thread.inspect} terminated with exception (report_on_exception is true):\n")
    Primitive::Exceptions.report(exception)
  end

  def self.failed(thread, exception)
    report(thread, exception)
  ensure
    Thread.main.raise(exception) if thread.abort_on_exception || Thread.abort_on_exception || $DEBUG
  end

  def self.describe_deadlock
    threads = Thread.list
    entries = threads.map do |thread|
      "* #{thread.inspect}\n#{locations(thread, 0, nil).map { |location| "   #{location}\n" }.join}"
    end
    "No live threads left. Deadlock?\n#{threads.size} threads, #{threads.size} sleeps\n#{entries.join}"
  end

  def self.locations(thread, start, count)
    return unless thread.alive?
    Primitive::Fibers.locations(Primitive::Threads.fibers(thread).last, start, count)
  end
end
