# A builtin that reads its caller's frame finds it, even when it is reached through a Method or an alias.
alias snapshot binding

def through_method(value) = method(:eval).call("value + 1")
def through_alias(value) = (doubled = value * 2; snapshot.local_variable_get(:doubled))
def with_readers(names) = Class.new { names.each(&method(:attr_reader)) }

p (1..1000).sum { through_method(it) }
p (1..1000).sum { through_alias(it) }
p (1..1000).sum { with_readers(%i[a b]).public_instance_methods(false).size }
