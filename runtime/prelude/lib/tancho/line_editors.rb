# The functions on `$_` that exist only under -n and -p.
module Kernel
  def sub(...) = ($_ = dispatch(Primitive::Options.last_line).sub(...))
  def gsub(...) = ($_ = dispatch(Primitive::Options.last_line).gsub(...))
  def chop = ($_ = dispatch(Primitive::Options.last_line).chop)
  def chomp(...) = ($_ = dispatch(Primitive::Options.last_line).chomp(...))
  module_function :sub, :gsub, :chop, :chomp
end
