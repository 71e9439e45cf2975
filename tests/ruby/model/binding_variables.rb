def capture(first) = binding

scope = capture(1)
scope.eval("second = first + 1")
copy = scope.dup
scope.local_variable_set(:third, 3)
p scope.local_variables.sort, copy.local_variables.sort
copy.local_variable_set(:second, 20)
p scope.eval("[first, second, third]")

eval("fleeting = 1")
p defined?(fleeting)
p TOPLEVEL_BINDING.local_variables
