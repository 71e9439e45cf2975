# An endless sequence lets its step coerce a number that is not an Integer, and describes its parts with `to_s`.
[1r.step, (1r / 3).step(by: 2), 1r.step(nil, -1), 1r.step(10), 1.step(by: 1r / 2, to: 3r), 1.step(3r, 1r), (1r..).step(1),
 (1r..).step(1r / 2), (1r..3r) % 1r, (10**30).step, 1.step(by: 2, to: nil)].each { p it, it.first(3) }
