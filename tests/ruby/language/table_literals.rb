def table = [0, 1, 2, 3, 4, 5, 6, 7, :eight, 9.5, nil, true, false, -13, 14, 15, 16, 17, 18]
changed = table
changed[0] = :changed
changed << 19
p changed, table, table.frozen?, table.equal?(table)
p table.tap(&:shift).first, table.clear, table.size

def letters = ("a".."e")
p letters.to_a, letters.equal?(letters), letters.begin.frozen?, letters.end.frozen?, letters.frozen?, ("é"..."z").exclude_end?
