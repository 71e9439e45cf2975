# The part of Binding that a library provides.
class Binding
  # Loading the library replaces this method.
  def irb(...)
    require "irb"
    irb(...)
  end
end
