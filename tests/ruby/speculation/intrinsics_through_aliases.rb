# A core method does the same under any name, and a name alone makes no method a core one.
class Integer
  alias plus +
  alias following succ
  alias old_pred pred
  alias pred succ
end

class Array
  alias head first
  alias old_last last
  alias last first
end

class Class
  alias make new
end

class Proc
  alias run call
end

module Kernel
  alias invoke send
  alias scope binding
  alias compute instance_eval
end

Point = Struct.new(:x, :y)

def arithmetic(n) = [n.plus(1), n.following, n.pred, n.old_pred]
def ends(list) = [list.head, list.last, list.old_last]
def built(n) = [Point.make(n, 2).to_a, Object.make.class, Array.make(2) { n }]
def called(n) = [->(x) { x + n }.run(1), n.invoke(:plus, 2)]

def hidden(n, name)
  dead = n * 2
  invoke(name).local_variable_get("de" + "ad")
end

def aliased(n)
  dead = n * 3
  [scope.local_variable_get("de" + "ad"), compute("dead")]
end

p Array.new(3000) { [arithmetic(5), ends([1, 2, 3]), built(7), called(4), hidden(4, :scope), aliased(4)] }.tally
