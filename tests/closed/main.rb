# Replaces each built-in definition in turn with one that raises, calls the built-in methods, and lists those that
# notice without a promise.
#
# usage: main.rb methods|functions|constants [PATTERN]
$VERBOSE = nil
require_relative "probes"
require_relative "promises"

PROBES = Probes.all
Noticed = Class.new(Exception)

# Replacements misbehave only while `$armed`, so that this file can go on using them.
class Tripwire
  ERROR = Noticed.new
  Kernel.singleton_class.alias_method(:trip, :raise)

  def self.trip
    $armed = false
    $tripped = true
    Kernel.trip(ERROR)
  end

  # The labels of the probes that reach a replacement, or that fail.
  def self.noticers(except_name = nil)
    PROBES.filter_map do |probe|
      next if probe.name == except_name
      method, arguments, block = probe.receiver.call.method(probe.name), probe.arguments.call, probe.block
      begin
        $tripped = false
        $armed = true
        method.invoke(*arguments, &block)
      rescue Exception
        $tripped = true
      ensure
        $armed = false
      end
      probe.label if $tripped
    end.uniq
  end
end

def with_method_replaced(owner, name)
  original = owner.instance_method(name)
  visibility = owner.private_method_defined?(name) ? :private : :public
  call = original.method(:bind_call)
  owner.define_method(name) do |*arguments, **keywords, &block|
    $armed ? Tripwire.trip : call.invoke(self, *arguments, **keywords, &block)
  end
  owner.__send__(visibility, name)
  yield
ensure
  owner.define_method(name, original)
  owner.__send__(visibility, name)
end

def with_constant_replaced(name)
  original = Object.const_get(name)
  Object.const_set(name, BasicObject.new)
  yield
ensure
  OBJECT.const_set(name, original)
end

OBJECT = Object
MODULES = ObjectSpace.each_object(Module).select { it.name && !it.name.match?(/\A(Probe|Tripwire|Noticed|Gem|Errno::)/) }

def public_methods_of_the_core
  (MODULES + MODULES.map(&:singleton_class)).flat_map do |owner|
    names = owner.public_instance_methods(false) - %i[invoke trip]
    names.select { owner.instance_method(it).then { it.owner == owner && Probes.built_in?(it) } }.map { [owner, it] }
  end
end

kind, pattern = ARGV[0], Regexp.new(ARGV[1] || "")
faults = tried = 0
report = lambda do |replaced, noticers|
  tried += 1
  unpromised = noticers.reject { Promises.allow?(replaced, it) }
  faults += unpromised.size
  puts "#{replaced} is noticed by #{unpromised.join(" ")}" unless unpromised.empty?
end

report.("nothing", Tripwire.noticers)
case kind
when "methods", "functions"
  functions = Kernel.private_instance_methods(false).map { [Kernel, it] }
  (kind == "methods" ? public_methods_of_the_core : functions).each do |owner, name|
    label = owner.singleton_class? ? "#{owner.attached_object}.#{name}" : "#{owner}##{name}"
    report.(label, with_method_replaced(owner, name) { Tripwire.noticers(name) }) if pattern.match?(label)
  end
when "constants"
  # The probes' own lambdas must go on finding the real ones.
  names = Object.constants.grep(pattern).reject { Object.autoload?(it) } - %i[PROBES OBJECT Probes Tripwire Promises]
  # These come from an installed Ruby.
  names -= %i[DidYouMean ErrorHighlight Gem]
  Object.constants.each { |name| [Probes, Tripwire].each { it.const_set(name, Object.const_get(name)) if names.include?(name) } }
  names.each { |name| report.(name.to_s, with_constant_replaced(name) { Tripwire.noticers }) }
end
puts "#{tried} replacements, #{PROBES.size} calls after each, #{faults} faults"
exit faults == 0
