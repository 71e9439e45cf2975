def read(hash) = [hash[:size], hash.fetch(:size, :none), (hash.fetch(:size) rescue $!.class)]
def walk(hash) = hash.map { |key, value| hash.delete(:dropped); [key, value] }

usual = { name: 1, size: 2 }
p (0...4000).map { [read(usual), walk(usual)] }.uniq
[
  {}, { size: 3 }, { a: 1, b: 2, size: 4 }, { name: 1, "size" => 5 }, Hash.new(6), Hash.new { |_, key| key },
  (1..30).to_h { [it, it] }.merge(size: 7), { name: 1, size: 8 }.tap { it.delete(:size) },
  { name: 1, size: nil }.compare_by_identity, { name: 1, size: 9 }.tap(&:shift), { name: 1, size: 10 }.clear
].each { |hash| p (0...50).map { read(usual) + read(hash) }.uniq }
p walk({ first: 1, dropped: 2, last: 3 }), walk({ gone: 0, kept: 1 }.tap { it.delete(:gone) })
