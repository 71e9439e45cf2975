# Hot code that rescues keeps `$!`, causes, `ensure`, `retry` and its locals as the interpreter does.
class Skip < StandardError; end

def check(n) = n % 3 == 0 ? raise(Skip, "no") : n % 7 == 0 ? raise(KeyError, "key") : n

def simple(n)
  half = n * 0.5
  pair = [n, half]
  check(n) + pair[1]
rescue Skip => error
  [$!.equal?(error), error.message, pair.sum - half * 3]
end

def cleaned(n, log)
  check(n)
ensure
  log << $!.class
end

def nested(n)
  log = []
  begin
    begin
      cleaned(n, log)
    rescue Skip
      log << :inner
      check(7) if n.even?
    else
      log << :none
    end
  rescue KeyError => error
    log << error.cause.class
  end
  log << $!
end

def retried(n)
  tries = 0
  begin
    tries += 1
    check(n + tries)
  rescue Skip, KeyError
    retry
  end
  tries
end

def in_loop(count)
  kept = skipped = n = 0
  while n < count
    begin
      kept += check(n)
    rescue StandardError
      skipped += 1
    end
    n += 1
  end
  [kept, skipped, $!]
end

def in_block(n) = ([n, n + 1].map { check(it) }.size rescue $!.class)

def thrown(n)
  catch(:done) do
    n > 2900 ? throw(:done, :thrown) : check(n).class
  rescue StandardError
    :rescued
  end
end

def outcomes = Array.new(3000) { yield it rescue $!.class }

p outcomes { simple(it).then { |result| Array === result ? result : result.class } }.tally
%i[nested retried in_block thrown].each { |name| p outcomes { send(name, it) }.tally }
p in_loop(20_000), Array.new(500) { in_loop(30) }.uniq

# The call that raises also redefines what the handler calls.
def fallback = :old
def redefining(n) = (Object.define_method(:fallback) { :new } if n == 2500; raise Skip)
def handled(n) = (redefining(n) rescue fallback)
p outcomes { handled(it) }.tally
