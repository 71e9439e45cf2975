# The part of Binding that a library provides.
# not yet closed
class Binding
  # Loading the library replaces this method.
  def irb(...)
    require "irb"
    irb(...)
  end
end
