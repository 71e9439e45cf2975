table = { plain: 1, asks?: 2, "two words": 3, "set=": 4, "+": 5, "text" => 6, [1] => nil }
table[:itself] = table
p table
