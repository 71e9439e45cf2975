reader, writer = IO.pipe
child = fork do
  writer.sync = false
  writer.write("never flushed by the program")
end
writer.close
p reader.read
Process.wait(child)
