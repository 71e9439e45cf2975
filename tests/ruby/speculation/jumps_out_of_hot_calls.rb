# `break`, `return` and `throw` that come out of a call, through frames that are compiled.
def relay(n) = yield(n)
def opaque(n, &block) = method(:relay).call(n, &block)

def guarded(log, n, &block)
  opaque(n, &block)
ensure
  log << :ensured
end

def breaking(log, n) = guarded(log, n) { |it| it.odd? ? (break it * 2) : it } + 1

def returning(log, n)
  guarded(log, n) { return :early if it % 3 == 0 }
  :late
ensure
  log << n
end

def throwing(log, n) = catch(:out) { guarded(log, n) { throw :out, it if it > 1 }; :kept }

def from_rescue(n)
  raise "first"
rescue
  opaque(n) { return $!.message if it.odd? }
  :rescued
end

def replaced(n)
  opaque(n) { return :first }
ensure
  return :second if n.odd?
end

def raising(n)
  opaque(n) { it == 5 ? raise(IOError) : (return it) }
rescue IOError
  :raised
end

def round(n)
  log = []
  [breaking(log, n), returning(log, n), throwing(log, n), from_rescue(n), $!, replaced(n), raising(n), log]
end

p (0...4000).map { round(it % 4) }.tally
p round(5), round(7.to_r.to_i), (round(nil) rescue $!.class)
def relay(n) = yield(n + 1)
p round(1)
