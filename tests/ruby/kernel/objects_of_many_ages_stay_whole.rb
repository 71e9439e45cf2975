# Objects of many ages die and are replaced, so each full collection tenures some and leaves others. Those that stay
# are written to all the while, and Bignums own memory outside the heap.
Slot = Struct.new(:number, :big, :text)

def slot_for(number) = Slot.new(number, 2**80 + number, "slot #{number}" * 3)
def whole?(slot) = slot == slot_for(slot.number)

random = Random.new(7)
shelves = Array.new(6) { |age| Array.new(200 << age) { slot_for(it) } }
damaged = 0
400_000.times do |turn|
  shelf = shelves[turn % shelves.size]
  index = random.rand(shelf.size)
  damaged += 1 unless whole?(shelf[index])
  fresh = slot_for(turn)
  turn % 5 == 0 ? fresh.each_pair { |name, value| shelf[index][name] = value } : shelf[index] = fresh
end
p damaged, shelves.flatten.all? { whole?(it) }
