hostile = "#{"a" * 20_000}!"
p hostile.match?(/^(a|a)*$/)
p hostile.match?(/^(a*)*$/)
p hostile.match?(/^(?:(?=a)a|a)*$/)
p hostile.match(/^(?:(a|a)*$|(a+)!)/)[2].size
