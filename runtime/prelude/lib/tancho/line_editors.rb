# The functions on `$_` that exist only under -n and -p.
module Kernel
  def sub(...) = ($_ = Primitive.command_last_line.sub(...))
  def gsub(...) = ($_ = Primitive.command_last_line.gsub(...))
  def chop = ($_ = Primitive.command_last_line.chop)
  def chomp(...) = ($_ = Primitive.command_last_line.chomp(...))
  module_function :sub, :gsub, :chop, :chomp
end
