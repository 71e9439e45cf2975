# The part of Binding that a library provides.
class Binding
  # Loading the library replaces this method.
  def irb(...)
    dispatch(self).require "irb"
    dispatch(self).irb(...)
  end
end
