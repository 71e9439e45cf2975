# defines: Tancho
# not yet closed
module Tancho
  module JIT; end
end

Primitive.define_builtins("tancho")
