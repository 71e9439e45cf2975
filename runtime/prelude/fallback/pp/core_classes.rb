# How `pp` lays out the core classes.

[Numeric, Module, TrueClass, FalseClass, Symbol, NilClass].each do |atom|
  atom.class_eval do
    def pretty_print(printer) = printer.text(inspect)
    def pretty_print_cycle(printer) = printer.text(inspect)
  end
end

class String
  def pretty_print(printer)
    first, *others = lines
    return printer.text(inspect) if others.empty?
    printer.group do
      printer.pp first
      others.each do |line|
        printer.text " +"
        printer.breakable
        printer.pp line
      end
    end
  end
end

class Array
  def pretty_print(printer) = printer.group(1, "[", "]") { printer.seplist(self) { |item| printer.pp item } }
  def pretty_print_cycle(printer) = printer.text("[#{"..." unless empty?}]")
end

class Set
  def pretty_print(printer)
    printer.group(1, "#{self.class.name}[", "]") { printer.seplist(self) { |item| printer.pp item } }
  end

  def pretty_print_cycle(printer) = printer.text("#{self.class.name}[#{"..." unless empty?}]")
end

class Hash
  def pretty_print(printer) = printer.pp_hash(self)
  def pretty_print_cycle(printer) = printer.text("{#{"..." unless empty?}}")
end

def ENV.pretty_print(printer) = printer.pp_hash(sort.to_h)

class Struct
  def pretty_print(printer)
    fields = PP.mcall(self, Struct, :members).map { |name| [name, self[name]] }
    printer.group(1, "#<struct #{PP.mcall(self, Kernel, :class).name}", ">") { printer.__send__(:pp_fields, fields) }
  end

  def pretty_print_cycle(printer) = printer.text("#<struct #{PP.mcall(self, Kernel, :class).name}:...>")
end

class Data
  def pretty_print(printer)
    type = PP.mcall(self, Kernel, :class)
    fields = type.members.filter_map { |name| [name, __send__(name)] if respond_to?(name, true) }
    printer.group(1, "#<data #{type.name}".rstrip, ">") { printer.__send__(:pp_fields, fields) }
  end

  def pretty_print_cycle(printer) = printer.text("#<data #{PP.mcall(self, Kernel, :class).name}:...>")
end

class Range
  def pretty_print(printer)
    show_both = self.begin.nil? == self.end.nil?
    printer.pp self.begin if show_both || self.end.nil?
    printer.breakable ""
    printer.text(exclude_end? ? "..." : "..")
    printer.breakable ""
    printer.pp self.end if show_both || self.begin.nil?
  end
end

class MatchData
  def pretty_print(printer)
    labels = regexp.named_captures.flat_map { |name, numbers| numbers.product([name]) }.to_h
    printer.object_group(self) do
      to_a.each_with_index do |capture, number|
        printer.breakable
        printer.text "#{labels.fetch(number, number)}:" if number > 0
        printer.pp capture
      end
    end
  end
end

class File::Stat
  def pretty_print(printer)
    require "etc"
    name_of = lambda do |lookup, id|
      "(#{Etc.public_send(lookup, id).name})"
    rescue ArgumentError
      nil
    end
    permissions = +"rwxrwxrwx"
    9.times { |index| permissions[index] = "-" if mode[8 - index] == 0 }
    { 2 => "s", 5 => "s", 8 => "t" }.each do |index, letter|
      permissions[index] = permissions[index] == "x" ? letter : letter.upcase if mode[11 - index / 3] == 1
    end
    fields = [
      ["dev=0x#{dev.to_s(16)}"], ["ino=#{ino}"], ["mode=0#{mode.to_s(8)}", "(#{ftype} #{permissions})"],
      ["nlink=#{nlink}"], ["uid=#{uid}", *name_of[:getpwuid, uid]], ["gid=#{gid}", *name_of[:getgrgid, gid]],
      ["rdev=0x#{rdev.to_s(16)}", "(#{rdev_major}, #{rdev_minor})"],
      ["size=#{size}"], ["blksize=#{blksize}"], ["blocks=#{blocks}"],
      *{ atime:, mtime:, ctime: }.map { |name, time| ["#{name}=#{time.inspect}", "(#{time.to_i})"] }
    ]
    printer.object_group(self) do
      printer.breakable
      printer.seplist(fields) do |words|
        printer.group { printer.seplist(words, -> { printer.breakable }) { |word| printer.text word } }
      end
    end
  end
end
