require_relative "support"

def outer(n, look)
  doubled = n * 2
  inner(n + 1, look)
end

def inner(n, look)
  squared = n * n
  look ? [bindings[1].local_variable_get(:doubled), own_binding.local_variable_get(:squared)] : n
end

10_000.times { outer(it, false) }
require compile("frames")
p Array.new(10_000) { outer(it, true) }.values_at(0, -1)
