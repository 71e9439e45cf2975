map = ObjectSpace::WeakMap.new
kept = Object.new
map[kept] = kept
1000.times { map[Object.new] = kept }

finalized = 0
count = proc { finalized += 1 }
def litter(finalizer) = 1000.times { ObjectSpace.define_finalizer(Object.new, finalizer) }
litter(count)
GC.start
p map.size < 100, map[kept].equal?(kept), finalized > 900

def farewell = proc { puts "finalized at exit" }
ObjectSpace.define_finalizer(kept, farewell)
