# Calls that find their code in a table notice every change to what they would find.
def gear(teeth) = Class.new { class_eval "def turn(n) = n + #{teeth}; def stop(n) = n - #{teeth}; def name(_) = __callee__" }.new
def turn_all(gears) = gears.sum { it.turn(1) }
def send_all(gear, names) = names.map { gear.send(it, 1) }
def settled = Array.new(3000) { yield rescue $!.class }.uniq

gears = Array.new(8) { gear(it) }
last = gears.last
changes = {
  nothing: -> {},
  redefined: -> { last.class.class_eval { def turn(n) = 100 } },
  prepended: -> { gears[6].class.prepend(Module.new { def turn(n) = super * 2 }) },
  singleton: -> { gears[5].define_singleton_method(:turn) { -it } },
  private: -> { last.class.class_eval { private :turn } },
  protected: -> { last.class.class_eval { protected :turn } },
  other_arity: -> { last.class.class_eval { def turn(n, m) = n } },
  optional: -> { last.class.class_eval { def turn(n, m = 5) = m } },
  removed: -> { last.class.class_eval { remove_method :turn } },
  missing: -> { last.class.class_eval { def method_missing(_, n) = 1000 } }
}
changes.each do |name, change|
  change.call
  p [name, settled { turn_all(gears) }, settled { send_all(last, %i[turn stop]) }]
end

last.class.alias_method(:title, :name)
p settled { send_all(last, [:name, :title, "stop"]) }, settled { send_all(last, [:stop, 1]) }

# The ids of dead classes are used again.
p((1..300).all? do |round|
  GC.start if round % 20 == 0
  fresh = Array.new(40) { gear(round) }
  Array.new(3) { turn_all(fresh) }.uniq == [40 * (round + 1)]
end)
