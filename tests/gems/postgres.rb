# Runs the pg gem against a PostgreSQL server of its own, which listens only on a Unix socket. It needs that gem, and
# `initdb` and `pg_ctl` on PATH, so `cargo test` leaves it out:
#
#   tancho tests/gems/postgres.rb | diff - tests/gems/postgres.out
require "etc"
require "pg"
require "timeout"
require "tmpdir"

def with_server
  Dir.mktmpdir do |folder|
    # The server refuses to run as root.
    user = Process.uid.zero? ? Etc.getpwnam("nobody").then { { uid: it.uid, gid: it.gid } } : {}
    File.chown(user[:uid], user[:gid], folder)
    options = { chdir: folder, out: File::NULL, exception: true, **user }
    run = ->(*command) { system(*command, "-D", "#{folder}/data", **options) }
    run.call("initdb", "--no-sync", "-A", "trust", "-U", "tester", "-E", "UTF8")
    begin
      run.call("pg_ctl", "start", "-w", "-l", "#{folder}/log", "-o", "-k #{folder} -c listen_addresses=''")
      yield -> { PG.connect(host: folder, user: "tester", dbname: "postgres") }
    ensure
      run.call("pg_ctl", "stop", "-w", "-m", "immediate")
    end
  end
end

with_server do |connect|
  database = connect.call
  database.type_map_for_results = PG::BasicTypeMapForResults.new(database)
  database.exec("CREATE TABLE entries (id int PRIMARY KEY, note text, amount numeric)")
  count = -> { database.exec("SELECT count(*) FROM entries").getvalue(0, 0) }

  puts "-- transactions"
  insert = ->(id) { database.exec_params("INSERT INTO entries VALUES ($1, $2, $3)", [id, "été #{id}", "1.25"]) }
  database.transaction { [1, 2].each(&insert) }
  begin
    database.transaction { [3, 1].each(&insert) }
  rescue PG::UniqueViolation => error
    p error.result.error_field(PG::PG_DIAG_SQLSTATE)
  end
  p count.call, database.exec("SELECT * FROM entries ORDER BY id").to_a
  p database.exec("SELECT ARRAY[1, NULL], '2030-01-02 03:04:05.5Z'::timestamptz, 'NaN'::float, '\\x00ff'::bytea").values
    .first.map { Time === it ? it.utc : it }

  puts "-- COPY"
  database.copy_data("COPY entries FROM STDIN", PG::TextEncoder::CopyRow.new) do
    (10...5010).each { database.put_copy_data([it, "tab\t#{it}", nil]) }
  end
  rows = []
  database.copy_data("COPY (SELECT * FROM entries ORDER BY id) TO STDOUT", PG::TextDecoder::CopyRow.new) do
    while (row = database.get_copy_data) do rows << row end
  end
  p count.call, rows.size, rows.last

  puts "-- notifications and notices"
  database.exec("LISTEN news")
  listener = Thread.new { database.wait_for_notify(30) { |channel, _, payload| p [channel, payload] } }
  connect.call.exec("NOTIFY news, 'hello'")
  listener.join
  database.set_notice_processor { print it }
  database.sync_exec("DO $$ BEGIN RAISE NOTICE 'from the server'; END $$")

  puts "-- a slow query"
  %i[exec sync_exec].each do |method|
    slow = connect.call
    waiting = Thread.new { slow.public_send(method, "SELECT pg_sleep(600)") rescue $!.class }
    sleep 0.05 until database.exec("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'").any?
    p [method, waiting.alive?, count.call]
    slow.cancel
    p waiting.value
  end
  begin
    Timeout.timeout(0.2) { connect.call.exec("SELECT pg_sleep(600)") }
  rescue Timeout::Error => error
    p error.class
  end
end
