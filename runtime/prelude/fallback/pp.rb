require "prettyprint"

# Prints objects as `inspect` does, broken over indented lines where they are too wide.
class PP < PrettyPrint
  VERSION = "0.6.3"

  class << self
    # When set, an object is abbreviated at every appearance after its first, not only within itself.
    attr_accessor :sharing_detection

    def pp(object, out = $stdout, width = width_for(out))
      print_with(new(out, width), object)
      out << "\n"
    end

    def singleline_pp(object, out = $stdout)
      print_with(self::SingleLine.new(out), object)
      out
    end

    def width_for(out)
      columns = terminal_columns(out) || ENV["COLUMNS"].to_i
      (columns == 0 ? 80 : columns) - 1
    end

    def mcall(object, owner, name, ...) = owner.instance_method(name).bind_call(object, ...)

    private

    def print_with(printer, object)
      printer.guard_inspect_key { printer.pp(object) }
      printer.flush
    end

    def terminal_columns(out)
      require "io/console" if IO === out && out.tty?
      out.winsize[1] if out.respond_to?(:winsize)
    rescue SystemCallError
      nil
    end
  end

  # What a `pretty_print` method can ask of its printer.
  module PPMethods
    def pp(object)
      object = object.__getobj__ if defined?(::Delegator) && ::Delegator === object
      return group { object.pretty_print_cycle(self) } if check_inspect_key(object)
      begin
        push_inspect_key(object)
        group { pp_contents(object) }
      ensure
        pop_inspect_key(object) unless PP.sharing_detection
      end
    end

    def guard_inspect_key
      outer, @printing = @printing, nil
      yield
    ensure
      @printing = outer
    end

    def check_inspect_key(object) = @printing&.include?(object) || false
    def push_inspect_key(object) = (@printing ||= {}.compare_by_identity).store(object, true)
    def pop_inspect_key(object) = @printing&.delete(object)

    def object_group(object, &) = group(1, "#<#{object.class.name}", ">", &)
    def object_address_group(object, &) = group(1, PP.mcall(object, Kernel, :to_s).chop, ">", &)

    def comma_breakable
      text ","
      breakable
    end

    def seplist(list, separator = nil, iterator = :each)
      count = 0
      list.__send__(iterator) do |*values|
        separator ? separator.call : comma_breakable if (count += 1) > 1
        yield(*values)
      end
    end

    def pp_object(object)
      fields = object.pretty_print_instance_variables.map { |name| [name, object.instance_eval(name.to_s)] }
      object_address_group(object) { pp_fields(fields) }
    end

    def pp_hash(hash)
      group(1, "{", "}") { seplist(hash, nil, :each_pair) { |key, value| group { pp_hash_pair(key, value) } } }
    end

    def pp_hash_pair(key, value)
      if Symbol === key
        # Hash#inspect knows which keys need quotes.
        text({ key => 0 }.inspect[1...-3])
      else
        pp key
        text " "
        text "=>"
      end
      pp_indented(" ", value)
    end

    private

    def pp_contents(object)
      object.pretty_print(self)
    rescue NoMethodError
      text PP.mcall(object, Kernel, :inspect)
    end

    def pp_fields(fields)
      fields.each_with_index do |(name, value), index|
        text "," if index > 0
        breakable
        text name.to_s
        text "="
        pp_indented("", value)
      end
    end

    def pp_indented(separator, value)
      group(1) do
        breakable separator
        pp value
      end
    end
  end

  include PPMethods

  class SingleLine < PrettyPrint::SingleLine
    include PPMethods
  end

  module ObjectMixin
    def pretty_print(printer)
      owner = PP.mcall(self, Kernel, :method, :inspect).owner if PP.mcall(self, Kernel, :respond_to?, :inspect, true)
      custom = owner ? owner != Kernel : respond_to?(:inspect)
      custom ? printer.text(inspect) : printer.pp_object(self)
    end

    def pretty_print_cycle(printer)
      printer.object_address_group(self) do
        printer.breakable
        printer.text "..."
      end
    end

    def pretty_print_instance_variables
      (respond_to?(:instance_variables_to_inspect) && instance_variables_to_inspect || instance_variables).sort
    end

    def pretty_print_inspect
      inherited = PP.mcall(self, Kernel, :method, :pretty_print).owner == ObjectMixin
      raise "pretty_print is not overridden for #{self.class}" if inherited
      PP.singleline_pp(self, +"")
    end
  end
end

Object.include(PP::ObjectMixin)

module Kernel
  def pretty_inspect = PP.pp(self, +"")

  def pp(*objects)
    objects.each { |object| PP.pp(object) }
    objects.size > 1 ? objects : objects[0]
  end
  module_function :pp
end

require "pp/core_classes"
