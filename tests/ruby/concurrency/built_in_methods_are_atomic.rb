# No other thread, and no Thread#raise, gets in while a core method runs none of the program's code.
shared = Set.new(1..40)
halves = [Set.new(1..40), Set.new(41..80)]
sizes = Set.new
done = false
reader = Thread.new { (sizes << shared.size; Thread.pass) until done }
20_000.times { shared.replace(halves[it % 2].to_a) }
done = true
reader.join
p sizes - [40]

# A long loop inside one still gives way.
endless = Thread.new { (1..).each_slice(2).sum { 0 } }
counting = Thread.new { (1..Float::INFINITY).step(1).each_cons(2).count([]) }
[endless, counting].each { Thread.pass until it.status == "run" && it.backtrace&.any? }
p [endless, counting].map { it.kill.join.alive? }
