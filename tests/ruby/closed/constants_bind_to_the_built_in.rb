# Replacing or shadowing a constant does not change what built-in methods make or raise.
$VERBOSE = nil
real_error = ArgumentError
Enumerator::Lazy = Float::INFINITY = Hash = :replaced
Object.send(:remove_const, :ArgumentError)
Enumerable::Enumerator = :shadow

p [1].lazy.class.name, (1..).size, [1, 2].chunk(&:odd?).to_a
p(begin; [1].each_slice(0); rescue real_error => error; error.message; end)
