done = false
spinner = Thread.new do
  nil until done
  :stopped
end
Thread.pass
done = true
p spinner.value
