require_relative "call"

module Sweep
  # A method, and the receivers to try it on.
  Target = Struct.new(:label, :receivers, :name, :arity, :family) do
    def call_from(random)
      count = arity >= 0 ? arity : ~arity + [0, 1, 1, 1, 2, 2, 3].sample(random:)
      keyword = KEYWORDS.sample(random:) if arity < 0 && count > 0 && random.rand(6) == 0
      keyword = nil if keyword == :timeout && label.match?(WAITING)
      arguments = Array.new(count) { pool_from(random).sample(random:) }
      arguments.map! { it.match?(HUGE) ? "99" : it } if label.match?(TIRELESS)
      block = BLOCKS.sample(random:) if random.rand(2) == 0
      Call.new(receivers.sample(random:), name, arguments, keyword, block, family == SYSTEM)
    end

    # Usual arguments, and those like the receiver, get past more checks.
    def pool_from(random)
      _, usual = family.usual.find { |pattern, _| label.match?(pattern) }
      return usual if usual && random.rand(3) > 0
      random.rand(6) == 0 ? receivers : ARGUMENTS.sample(random:)
    end
  end

  def self.instance_targets(owner, receivers, family)
    receivers += ["#{owner}.allocate"] if (owner.allocate rescue nil)
    inherited = owner == Object ? [] : Object.instance_methods - owner.instance_methods(false) - %i[dup inspect hash ==]
    names = owner.instance_methods - inherited + owner.private_instance_methods(false)
    names |= %i[initialize initialize_copy].select { owner.private_method_defined?(it) }
    names.sort.map { Target.new("#{owner}##{it}", receivers, it, owner.instance_method(it).arity, family) }
  end

  def self.function_targets(owner, names, family)
    names.sort.map { Target.new("#{owner}.#{it}", [owner.name], it, owner.method(it).arity, family) }
  end

  def self.targets
    [CORE, LIBRARIES, SYSTEM].flat_map do |family|
      constructors = family.receivers.keys.to_h { [it, it.singleton_methods(false) | (it.respond_to?(:new) ? [:new] : [])] }
      functions = constructors.merge(family.functions).flat_map { function_targets(*it, family) }
      (family.receivers.flat_map { instance_targets(*it, family) } + functions).reject { it.label.match?(family.left_out) }
    end
  end
end
