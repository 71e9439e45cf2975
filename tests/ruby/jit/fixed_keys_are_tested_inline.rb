# `key?` with a fixed key looks first where that key was last found.
def named?(record) = record.key?(:name)

shrunk = { id: 1, name: 2 }.tap { it.delete(:name) }
large = (1..40).to_h { [it, it] }
records = [{ name: nil }, { id: 1, name: 2 }, { id: 1 }, {}, shrunk, Hash.new(1), large, large.merge(name: false),
           { name: 1 }.compare_by_identity, { "name" => 1 }]
p Array.new(20_000) { records.map { named?(it) } }.uniq
