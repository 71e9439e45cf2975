# Changing ENV is safe while the compiler's thread reads the environment, and keeps the order of the variables.
saved = ENV.to_h
300.times do |i|
  eval "def add_#{i}(x) = x + #{i}"
  300.times { send(:"add_#{i}", it) }
  ENV.clear
  (i % 70).times { ENV["SETTING_#{it}"] = "on" }
end

ENV.clear
model = {}
random = Random.new(1)
agrees = Array.new(3000) do |step|
  name = "V#{random.rand(step / 20 + 1)}"
  random.rand(3) == 0 ? [ENV, model].each { it.delete(name) } : [ENV, model].each { it[name] = "x" * (step % 4) }
  ENV.to_a == model.to_a
end
p agrees.all?
p IO.popen(["/usr/bin/env", "-0"], &:read).split("\0") == model.map { it.join("=") }

["", "A=B"].each do |name|
  ENV[name] = "x"
rescue SystemCallError => error
  p [error.class, ENV[name]]
end

%w[UTC JST-9 EST5].each do |zone|
  ENV["TZ"] = zone
  p Time.at(0).utc_offset
end
ENV.replace(saved)
p ENV.to_h == saved
