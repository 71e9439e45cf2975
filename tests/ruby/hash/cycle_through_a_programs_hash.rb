Link = Struct.new(:target) { def hash = [target, 1].hash }

first, second = Link.new, Link.new
first.target, second.target = second, first
p first.hash == second.hash, { first => :found }[first]
