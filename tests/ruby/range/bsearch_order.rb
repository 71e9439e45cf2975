[1..100, 0...64, -9..9, -20..3, -21..0, -30..-2, (1..), (-40..), (..100)].each do |range|
  [-7, 3, 37].each do |wanted|
    tried = []
    p [range, range.bsearch { tried << it; it >= wanted }, tried]
  end
end
p (0..99).bsearch { 1 - it / 25 }, [*0..99].bsearch { 1 - it / 25 }, (0..).bsearch { 1 - it / 25 }
p (0.0..10.0).bsearch { (2 - it * it).round(3) }
