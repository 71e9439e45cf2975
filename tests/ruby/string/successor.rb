p ["az", "Zz", "a9", "zz99", "1.9", "a-9", "-9", "<<koala>>", "***", ""].map(&:succ)
p "\xFF".b.succ.bytes, "あ".succ.ord
p "8".upto("11").to_a, "08".upto("11", true).to_a, "x".upto("ab").to_a, "Y".upto("b").count
