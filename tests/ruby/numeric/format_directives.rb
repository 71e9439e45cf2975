puts format("%5d|%-5d|%05d|%+d|% d|%.4d", 42, 42, -42, 42, 42, -42)
puts format("%x|%#X|%#o|%#b|%+x|%010x|%.8b", -255, 255, 8, 5, -255, -255, -5)
puts format("%.2f|%8.3e|%g|%G|%#g|%a|%010f", 2.675, 12_345.678, 1e-5, 1e20, 1.5, 0.75, 1.0 / 0)
puts format("%.30f|%.1f", Rational(1, 3), 10**25)
puts format("%5s|%-5s|%.2s|%p|%c%c|%*d", "é", :b, "héllo", nil, 233, "xyz", -4, 1)
puts format("%2$s %1$s", "a", "b"), format("%<x>5.1f %{y}", x: 1, y: 2)
[["%"], ["%y", 1], ["%d"], ["%1$s %s", 1], ["%{a}", {}], ["%d", "x"]].each do |args|
  format(*args)
rescue ArgumentError, KeyError => error
  p error
end
