# Inserts rows through a prepared statement, and reads them back. It needs the sqlite3 gem.
require "sqlite3"

database = SQLite3::Database.new(":memory:")
database.execute("CREATE TABLE entries (id INTEGER PRIMARY KEY, account TEXT, amount REAL)")
database.transaction do
  database.prepare("INSERT INTO entries VALUES (?, ?, ?)") do |insert|
    200_000.times { |id| insert.execute(id, "account #{id % 100}", id * 0.25) }
  end
end

totals = Hash.new(0.0)
5.times { database.execute("SELECT account, amount FROM entries") { |account, amount| totals[account] += amount } }
p totals.size, totals.values.sum
