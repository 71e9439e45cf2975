p Enumerator.produce { |*all| all }.first(2)
p Enumerator.produce(&->(last) { (last || 0) + 1 }).first(3)
