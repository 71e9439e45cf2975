# A shortcut of the runtime or of a tier stops once its method is not the built-in one, and comes back with it.
def lookups = [{ a: 1 }[:b], { "a" => 1 }["b"], Hash.new(0).dig(:b)]
def searches = [%w[a].include?(+"A"), %w[a] == %w[A], { 1 => "a" }.value?("A")]
def orders = [[1, 3, 2].sort, [1, 3, 2].each.max, [1, 3, 2].min_by(&:itself), [[1], [2]].sort]

def replacing(owner, name, body)
  original = owner.instance_method(name)
  owner.define_method(name) { |*arguments| instance_exec(original.bind(self), *arguments, &body) }
  yield
ensure
  owner.define_method(name, original)
end

def warm = Array.new(1500) { yield }.uniq

p warm { lookups }, replacing(Hash, :default, proc { :default }) { warm { lookups } }, warm { lookups }
p warm { searches }, replacing(String, :==, proc { |_, other| casecmp?(other) }) { warm { searches } }, warm { searches }
p warm { orders }, replacing(Integer, :<=>, proc { |real, other| -real.(other) }) { warm { orders } }, warm { orders }

Hash.prepend(Module.new { def default(*) = :prepended })
p warm { lookups }
