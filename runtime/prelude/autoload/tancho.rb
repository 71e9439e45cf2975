# defines: Tancho
module Tancho
  module JIT; end
end

Primitive.define_builtins("tancho")
