# No constant is used, as looking one up would make compiled code watch Kernel anyway.
def knows? = :name.respond_to?(:late)
def same(value) = value.itself

turn = 0
[knows?, same(9)] while (turn += 1) < 6000

module Kernel
  def late = nil
  def itself = :replaced
end

p knows?, same(9)
