# Objects that live for a while, die, and are replaced, beside others that live throughout.
Node = Struct.new(:value, :link)
lasting = Array.new(2000) { Node.new("lasting #{it}") }
ids = lasting.first(50).map(&:object_id)
weak = ObjectSpace::WeakMap.new
GC.start

60.times do |round|
  batch = Array.new(8000) { Node.new([round, it], lasting[it % 2000]) }
  lasting[round].link = Node.new(:"kept_#{round}", batch[round])
  weak[lasting[round].link] = batch[round]
  batch.each { it.value = "#{it.value} replaced" }
end

p lasting.first(60).all? { weak[it.link].equal?(it.link.link) && it.link.link.link.equal?(it) }
p lasting.values_at(0, 31, 59).map { [it.value, it.link.value, it.link.link.value] }
p lasting.first(50).map(&:object_id) == ids
