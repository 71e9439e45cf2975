require_relative "values"

module Sweep
  # One call, as source code.
  Call = Struct.new(:receiver, :name, :arguments, :keyword, :block) do
    def self.value_of(source) = (@makers ||= {})[source].then { it || @makers[source] = eval("-> { (#{source}) }") }.call

    def perform
      Meddler.watch(nil)
      this = Call.value_of(receiver)
      values = arguments.map { Call.value_of(it) }
      options = keyword ? { keyword => values.pop } : {}
      Meddler.watch(this)
      result = this.__send__(name, *values, **options, &(Call.value_of(block) if block))
      # A damaged object shows when it is used.
      result.first(2) if Enumerator === result
      [result, this].each { it.inspect if is_small?(it) }
    rescue Exception
      nil
    end

    def is_small?(value) = !(String === value || Array === value || Integer === value) || value.size < 1000

    def to_s
      listed = arguments.map { "(#{it})" }
      listed << "#{keyword}: #{listed.pop}" if keyword
      "r = (#{receiver}); Meddler.watch(r); r.__send__(#{[name.inspect, *listed, *("&#{block}" if block)].join(", ")})"
    end
  end

  # A method, and the receivers to try it on.
  Target = Struct.new(:label, :receivers, :name, :arity) do
    def call_from(random)
      count = arity >= 0 ? arity : ~arity + [0, 1, 1, 1, 2, 2, 3].sample(random:)
      keyword = KEYWORDS.sample(random:) if arity < 0 && count > 0 && random.rand(6) == 0
      keyword = nil if keyword == :timeout && label.match?(WAITING)
      # Arguments like the receiver get past more checks.
      arguments = Array.new(count) { (random.rand(6) == 0 ? receivers : ARGUMENTS.sample(random:)).sample(random:) }
      arguments.map! { it.match?(HUGE) ? "99" : it } if label.match?(TIRELESS)
      Call.new(receivers.sample(random:), name, arguments, keyword, (BLOCKS.sample(random:) if random.rand(2) == 0))
    end
  end

  def self.instance_targets(owner, receivers)
    receivers += ["#{owner}.allocate"] if (owner.allocate rescue nil)
    inherited = owner == Object ? [] : Object.instance_methods - owner.instance_methods(false) - %i[dup inspect hash ==]
    names = owner.instance_methods - inherited + owner.private_instance_methods(false)
    names |= %i[initialize initialize_copy].select { owner.private_method_defined?(it) }
    names.sort.map { Target.new("#{owner}##{it}", receivers, it, owner.instance_method(it).arity) }
  end

  def self.function_targets(owner, names)
    names.sort.map { Target.new("#{owner}.#{it}", [owner.name], it, owner.method(it).arity) }
  end

  def self.targets
    constructors = RECEIVERS.keys.to_h { [it, it.singleton_methods(false) | (it.respond_to?(:new) ? [:new] : [])] }
    functions = constructors.except(Thread).merge(FUNCTIONS).flat_map { function_targets(*it) }
    (RECEIVERS.flat_map { instance_targets(*it) } + functions).reject { LEFT_OUT.include?(it.name) }
  end
end
