# A Method of `eval` or `binding` sees the locals of the code that calls it through built-in code, hot or not.
def run(callable, argument)
  secret = argument.size * 7
  callable.call(argument)
end

def look_up(table, key)
  secret = key.size * 5
  table[key]
end

def count_up(callable)
  secret = 0
  turn = 0
  while turn < 3000
    callable.call("secret += 1") if turn >= 2990
    turn += 1
  end
  secret
end

plain = :itself.to_proc >> :size.to_proc
p Array.new(3000) { [run(plain, "secret"), look_up({ "secret" => 1 }, "secret")] }.tally

evaluate = method(%w[ev al].join)
[evaluate >> :succ.to_proc, :strip.to_proc >> evaluate, evaluate << :strip.to_proc, evaluate.curry(1)].each do |callable|
  p Array.new(3000) { run(it < 2990 ? plain : callable, "secret") }.tally
  p count_up(callable)
end
