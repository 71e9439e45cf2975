# The functions on `$_` that exist only under -n and -p.
# not yet closed
module Kernel
  def sub(...) = ($_ = Primitive::Options.last_line.sub(...))
  def gsub(...) = ($_ = Primitive::Options.last_line.gsub(...))
  def chop = ($_ = Primitive::Options.last_line.chop)
  def chomp(...) = ($_ = Primitive::Options.last_line.chomp(...))
  module_function :sub, :gsub, :chop, :chomp
end
