p (1..9).select { |n| true if (n % 4 == 1)..(n.odd?) }
p (1..9).select { |n| true if (n % 4 == 1)...(n.odd?) }
for key, value in {a: 1} do end
p [key, value]
