Primitive.define_builtins("coverage")

module Coverage
  def self.setup(options = {})
    raise "coverage measurement is already setup" if @__state
    modes = Primitive::Counters.modes(options)
    @__plain = modes.empty?
    Primitive::Counters.reset(lines: @__plain, **modes)
    @__state = :suspended
    nil
  end

  def self.start(*options)
    setup(*options)
    resume
  end

  def self.resume
    raise "coverage measurement is not set up yet" unless @__state
    raise "coverage measurement is already running" if running?
    @__state = :running
    Primitive::Counters.count(true)
  end

  def self.suspend
    raise "coverage measurement is not running" unless running?
    @__state = :suspended
    Primitive::Counters.count(false)
  end

  def self.state = @__state || :idle

  def self.running? = @__state == :running

  def self.supported?(mode)
    raise TypeError, "wrong argument type #{Primitive.type_name(mode)} (expected Symbol)" unless Symbol === mode
    Primitive::Counters.all_modes.include?(mode)
  end

  def self.peek_result
    raise "coverage measurement is not enabled" unless @__state
    results = Primitive::Counters.results
    (@__plain ? results.transform_values { |file| file[:lines].freeze } : results).freeze
  end

  def self.result(options = { stop: true, clear: true })
    results = peek_result
    stop, clear = Primitive.to_hash(options).values_at(:stop, :clear)
    Primitive::Warnings.warn("stop implies clear") if stop && !clear
    Primitive::Counters.clear if stop || clear
    if stop
      Primitive::Counters.count(false)
      Primitive::Counters.reset
      @__state = nil
    end
    results
  end
end

module Primitive::Counters
  def self.all_modes = %i[lines oneshot_lines branches methods eval]

  def self.modes(options)
    return { lines: true, branches: true, methods: true, eval: true } if :all.equal?(options)
    modes = Primitive.to_hash(options).slice(*all_modes).select { |_, wanted| wanted }
    raise "cannot enable lines and oneshot_lines simultaneously" if modes[:lines] && modes[:oneshot_lines]
    modes
  end
end
