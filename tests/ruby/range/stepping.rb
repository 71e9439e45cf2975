p (1..10).step(4).to_a, (1.0...2.0).step(0.25).to_a, (10..1).step(-4).to_a, ("a".."e").step(2).to_a
p ((1..10) % 3).last(2), (1..).step(5).first(2), (1..3).reverse_each.to_a, (2**62 - 2..2**62).to_a
p (0..).bsearch { it * it >= 1000 }, (0.0..10).bsearch { it >= Math::PI }
