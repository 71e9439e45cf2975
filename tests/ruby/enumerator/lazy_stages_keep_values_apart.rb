sources = [%w[a b].lazy.with_index, %w[a b].each_with_index.lazy, %w[a b].lazy.zip([0, 1])]
steps = [
  :itself.to_proc, -> { it.select { true } }, -> { it.take(1) }, -> { it.drop_while { false } }, -> { it.uniq },
  -> { it.grep(Array) }, -> { it.with_index {} }
]
sources.product(steps) do |source, step|
  stage = step.call(source)
  p [stage.map { |first| first }.to_a, stage.filter_map { |*all| all }.to_a, stage.select { |item| item[1] == 0 }.to_a]
end
